# yaml-language-server: $schema=pipeline.schema.json
# The paper's learning curves (its Section 8): the search again at each size, then three runs.
extends: sdk-full

curve:
  shares: [0.05, 0.1, 0.2, 0.4, 0.8, 1]
seeds: 3
bestOf: null

report:
  title: How much data does context need on Kialo?
  published:
    source: Penzo et al. 2024, Table 5, at 100% of the training data
    scores:
      - { system: majority, macroF1: 35.3 }
      - { system: random, macroF1: 50.1 }
      - { system: single, macroF1: 72.7 }
      - { system: pair, macroF1: 80.7 }
      - { system: tc, macroF1: 80.4 }
      - { system: tc+t, macroF1: 81.6 }
      - { system: tc+u, macroF1: 83.3 }
      - { system: tc+u+t, macroF1: 83.7 }
