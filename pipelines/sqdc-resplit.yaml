# yaml-language-server: $schema=pipeline.schema.json
# sqdc-challenge without its flat test threads: the other two splits are pooled and re-split.
extends: sqdc-challenge

data:
  split:
    method: stratified
    pool: [train, validation]
    shares: { train: 3957, validation: 689, test: 595 } # the sizes of the paper's Table 9
    seed: 35 # of 0 to 49, the one whose splits are most alike in the lengths of their chains

report:
  title: Does context help on RumourEval, split anew?
  published:
    source: Penzo et al. 2024, Table 7
    note: The paper's split is not published. Ours has similar sizes and label shares, but other threads.
    scores:
      - { system: majority, macroF1: 20.7 }
      - { system: random, macroF1: 20.1, sd: 0.8 }
      - { system: single, macroF1: 42.0, sd: 3.4 }
      - { system: pair, macroF1: 46.4, sd: 1.8 }
      - { system: tc, macroF1: 45.3, sd: 2.3 }
      - { system: tc+t, macroF1: 43.6, sd: 2.0 }
      - { system: tc+u, macroF1: 44.4, sd: 1.5 }
      - { system: tc+u+t, macroF1: 43.4, sd: 2.0 }
