# yaml-language-server: $schema=pipeline.schema.json
# Ferreira and Vlachos 2019 on the Brexit Blog Corpus, and a fine-tuned encoder beside their systems.
# docs/papers.md says where the corpus comes from.
data:
  path: data/brexit/brexit_blog_corpus.xlsx
  format: brexit
  scoreOn: all # as published, with any copies of training texts
  split:
    method: stratified
    # Cross-validated systems pool the first two, which makes the authors' 80%.
    shares: { train: 70, validation: 10, test: 20 }

encoder: FacebookAI/roberta-base # frozen in the MTL nets, where the authors have ELMo
ngram: false
systems:
  - { name: lr-br, model: logistic }
  - { name: lr-lp, model: logistic, head: powerset }
  - { name: fasttext-br, model: fasttext }
  - { name: fasttext-lp, model: fasttext, head: powerset }
  - { name: mtl, model: mtl }
  - { name: mtl-lp, model: mtl, head: powerset }
  - { name: mtl-xld, model: mtl, grid: { alpha: [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1] } }
  - name: fine-tuned
    input: single
    encoder: sentence-transformers/all-MiniLM-L6-v2
    train: { pooling: mean, learningRate: 2e-4, batchSize: 16, maxEpochs: 5, patience: 5 }
seeds: 3

resamples: { systems: [mtl, mtl-lp, mtl-xld] }
bootstrapCurve: { systems: [mtl-lp, mtl-xld], alpha: 0.2 }
significance: { baseline: mtl }

report:
  title: Stances in the Brexit Blog Corpus
  published:
    source: Ferreira and Vlachos 2019, the saved output of cv_results_analysis.ipynb in their repository
    note: >-
      The figures are not directly comparable. The authors' test split holds other items, they read ELMo vectors,
      and they erase one misspelt label that is corrected here.
    scores:
      - { system: fasttext-br, jss: 39.72, exactMatch: 27.82, macroF1: 42.91 }
      - { system: fasttext-lp, jss: 36.20, exactMatch: 23.39, macroF1: 31.50 }
      - { system: mtl, jss: 48.57, exactMatch: 37.90, macroF1: 42.46 }
      - { system: mtl-xld, jss: 51.33, exactMatch: 29.44, macroF1: 53.81 }
      - { system: mtl-lp, jss: 55.60, exactMatch: 43.95, macroF1: 51.68 }
