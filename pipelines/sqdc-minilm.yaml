# yaml-language-server: $schema=pipeline.schema.json
# RumourEval 2019 on a laptop: a small encoder, the default recipe and one run of each of three inputs.
data:
  path: data/rumoureval2019
  format: rumoureval
  scoreOn: all # as published, with any copies of training texts

inputs: [single, pair, tc+u+t]
encoder: sentence-transformers/all-MiniLM-L6-v2
seeds: 1 # the significance tests need three
structure: false # the paper has no such row, and it would count in Bonferroni's correction
train: { maxEpochs: 3 }

report:
  title: MiniLM on RumourEval
