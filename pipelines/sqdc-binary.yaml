# yaml-language-server: $schema=pipeline.schema.json
# sqdc-resplit with two classes: does a reply take a stance at all? The threads are re-split by these two.
extends: sqdc-resplit

data:
  mergeLabels:
    - { from: [support, deny, query], to: stance }
    - { from: [comment], to: no stance }

report:
  title: Does context help to tell stance from comment on RumourEval?
  published:
    source: Penzo et al. 2024, Table 8
    scores:
      - { system: majority, macroF1: 41.4 }
      - { system: random, macroF1: 49.0, sd: 0.9 }
      - { system: single, macroF1: 63.6, sd: 1.8 }
      - { system: pair, macroF1: 63.6, sd: 2.0 }
      - { system: tc, macroF1: 61.3, sd: 2.1 }
      - { system: tc+t, macroF1: 63.2, sd: 2.0 }
      - { system: tc+u, macroF1: 62.3, sd: 1.6 }
      - { system: tc+u+t, macroF1: 61.6, sd: 1.3 }
