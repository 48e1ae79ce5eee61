# yaml-language-server: $schema=pipeline.schema.json
# The two baselines of sqdc-challenge with the settings that the paper's search chose (its Table 6), and three seeds.
extends: sqdc-challenge

search: null
inputs: []
seeds: 3
bestOf: null
train: { dropout: 0.25 }
systems:
  - { name: single, input: single, train: { learningRate: 5.0e-5 } }
  - { name: pair, input: pair, train: { learningRate: 2.5e-5 } }

report:
  title: The paper's baselines on RumourEval
  published:
    note: The paper's figures are of its best five runs of ten. Ours are of all three.
