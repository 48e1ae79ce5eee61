# yaml-language-server: $schema=pipeline.schema.json
# The paper's recipe against the tuned one, with and without its pooling and the parent: a small encoder on RumourEval's
# Twitter replies.
data:
  path: data/rumoureval2019
  format: rumoureval
  scoreOn: all # as published, with any copies of training texts

encoder: sentence-transformers/all-MiniLM-L6-v2
maxTokens: 128
seeds: 3
structure: false # the paper has no such row, and it would count in Bonferroni's correction
ngram: false
systems:
  - name: paper
    input: pair
    recipe: paper
    train: { sampling: undersampled, patience: 5, learningRate: auto } # the paper's rates are for roberta-base
  - { name: first position, input: pair, train: { pooling: first } }
  - { name: tuned, input: pair }
  - { name: tuned single, input: single }

significance: { baseline: paper }
report:
  title: The two recipes on RumourEval
