# yaml-language-server: $schema=pipeline.schema.json
# Ferreira and Vlachos 2019 on the Moral Foundations Twitter Corpus (Hoover et al. 2020). That corpus is given out
# without its texts, so you fetch them; docs/papers.md says how.
data:
  path: data/mftc/MFTC_V3_Text.json
  format: mftc
  scoreOn: all # as published, with any copies of training texts
  split:
    method: stratified
    shares: { train: 80, validation: 0, test: 20 }
subsets: [ALM, Baltimore, BLM, Davidson, Election, MeToo, { name: Sandy, inMean: false }] # as in the authors' mean

encoder: sentence-transformers/all-MiniLM-L6-v2 # frozen, where the authors have ELMo
ngram: false # it needs a validation split
systems:
  - { name: lr-br, model: logistic }
  - { name: lr-lp, model: logistic, head: powerset }
  - { name: fasttext-br, model: fasttext }
  - { name: fasttext-lp, model: fasttext, head: powerset }
  - { name: mtl, model: mtl }
  - { name: mtl-lp, model: mtl, head: powerset }
  - { name: mtl-xld, model: mtl, grid: { alpha: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1] } }
seeds: 3

resamples: { systems: [mtl, mtl-lp, mtl-xld] }
bootstrapCurve: { systems: [mtl-lp, mtl-xld], alpha: 0.2 }
significance: { baseline: mtl }

report:
  title: Moral foundations in tweets
  published:
    source: Ferreira and Vlachos 2019, the saved output of bootstrap_analysis.ipynb in their repository
    note: >-
      These are the authors' means over 30 resamples, so compare them with the resamples here. They read ELMo
      vectors, and tweets that have since been deleted.
    scores:
      - { system: mtl, subset: MeToo, jss: 40.92, sd: 1.55 }
      - { system: mtl-xld, subset: MeToo, jss: 48.75, sd: 1.02 }
      - { system: mtl-lp, subset: MeToo, jss: 49.56, sd: 0.94 }
