# yaml-language-server: $schema=pipeline.schema.json
# The whole protocol of Penzo et al. 2024 on their Kialo data (SDK): for each of six inputs, ten trials and ten
# runs of roberta-base. It needs a GPU, and the three SDK files, which the authors give out on request.
data:
  path: data/sdk
  format: sdk
  scoreOn: all # as published, with any copies of training texts

inputs: [single, pair, tc, tc+t, tc+u, tc+u+t]
encoder: FacebookAI/roberta-base
recipe: paper

search:
  grid:
    learningRate: [7.5e-6, 1.0e-5, 2.5e-5, 5.0e-5, 7.5e-5]
    dropout: [0.25, 0.5]
seeds: 10
structure: false # the paper has no such row, and it would count in Bonferroni's correction
bestOf: 5

report:
  title: Does context help on Kialo?
  messageText: false # the SDK data may not be passed on
  published:
    source: Penzo et al. 2024, Table 3
    note: >-
      The paper's majority row predicts the test split's commonest label. Ours predicts the training split's,
      which gives 31.3 on this data.
    scores:
      - { system: majority, macroF1: 35.3 }
      - { system: random, macroF1: 50.1, sd: 0.5 }
      - { system: single, macroF1: 72.8, sd: 0.2 }
      - { system: pair, macroF1: 81.2, sd: 0.2 }
      - { system: tc, macroF1: 80.5, sd: 0.3 }
      - { system: tc+t, macroF1: 81.7, sd: 0.3 }
      - { system: tc+u, macroF1: 83.7, sd: 0.5 }
      - { system: tc+u+t, macroF1: 83.9, sd: 0.3 }
