# yaml-language-server: $schema=pipeline.schema.json
# The paper's protocol on the Twitter replies of RumourEval 2019 (support, query, deny, comment), with the shared
# task's own splits. As published, its test threads are flat; `trees: restored` gives them their depth back.
data:
  path: data/rumoureval2019
  format: rumoureval
  scoreOn: all # as published, with any copies of training texts

inputs: [single, pair, tc, tc+t, tc+u, tc+u+t]
encoder: FacebookAI/roberta-base
recipe: paper
train: { sampling: undersampled, patience: 5 }

search:
  grid:
    learningRate: [7.5e-6, 1.0e-5, 2.5e-5, 5.0e-5, 7.5e-5]
    dropout: [0.25, 0.5]
seeds: 10
structure: false # the paper has no such row, and it would count in Bonferroni's correction
bestOf: 5

report:
  title: Does context help on RumourEval?
  published:
    source: Penzo et al. 2024, Table 6
    scores:
      - { system: majority, macroF1: 21.6 }
      - { system: random, macroF1: 18.3, sd: 0.6 }
      - { system: single, macroF1: 47.2, sd: 2.3 }
      - { system: pair, macroF1: 47.0, sd: 0.5 }
      - { system: tc, macroF1: 46.4, sd: 4.0 }
      - { system: tc+t, macroF1: 45.5, sd: 1.6 }
      - { system: tc+u, macroF1: 44.0, sd: 3.3 }
      - { system: tc+u+t, macroF1: 45.8, sd: 2.3 }
