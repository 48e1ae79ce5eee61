# yaml-language-server: $schema=pipeline.schema.json
# Ferreira and Vlachos 2019 on the election tweets of Sobhani, Inkpen and Zhu 2017: a stance to each of two
# candidates. The file's Train and Dev items are pooled. docs/papers.md says where the corpus comes from.
data:
  path: data/etc/all_data_tweet_text.csv
  format: etc
  scoreOn: all # as published, with any copies of training texts
subsets: [DT_HC, DT_TC, HC_BS]

encoder: sentence-transformers/all-MiniLM-L6-v2 # frozen, where the authors have ELMo
ngram: false
systems:
  - { name: lr-br, model: logistic }
  - { name: lr-lp, model: logistic, head: powerset }
  - { name: fasttext-br, model: fasttext }
  - { name: fasttext-lp, model: fasttext, head: powerset }
  - { name: mtl, model: mtl }
  - { name: mtl-lp, model: mtl, head: powerset }
  - name: mtl-xld
    model: mtl
    grid:
      alpha: [0, 0.1, 0.2, 0.3, 0.4, 0.5]
      secondAlpha: [0, 0.1, 0.2, 0.3, 0.4, 0.5]
seeds: 3

resamples: { systems: [mtl, mtl-lp, mtl-xld] }
significance: { baseline: mtl }

report:
  title: Stances to two candidates in election tweets
