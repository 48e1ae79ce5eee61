# yaml-language-server: $schema=pipeline.schema.json
# The default recipe on the whole of RumourEval 2019: Twitter and Reddit, initial claims too. Each run is trained once,
# and scored on the shared task's 1,827 test posts and on the paper's 1,010 Twitter replies.
data:
  path: data/rumoureval2019
  format: rumoureval
  scoreOn: all # as published, with any copies of training texts
  parts: [twitter, reddit]
  targets: all
subsets: [shared-task, { name: twitter-replies, inMean: false }]

inputs: [pair+initial+roles]
systems:
  - { name: combined, combine: [pair+initial+roles, structure, ngram] }
  - { name: all seeds, combine: [pair+initial+roles, structure, ngram], ensemble: true }
encoder: FacebookAI/roberta-base # the leaders have roberta-large
maxTokens: 112 # some Reddit posts are very long
seeds: 3
train: { adapter: { rank: 8 }, precision: int8, maxEpochs: 3, batchSize: 16 }
machine: { runThreads: 1 }

report:
  title: The tuned recipe on RumourEval 2019
  published:
    source: Prakash and Tayyar Madabushi 2020 (shared task), and Penzo et al. 2024, Table 6 (Twitter replies)
    note: The first is RoBERTa with TF-IDF features. The second was trained on Twitter replies alone.
    scores:
      - { system: combined, macroF1: 63.9 }
      - { system: pair+initial+roles, subset: twitter-replies, macroF1: 47.0, sd: 0.5 }
