# yaml-language-server: $schema=pipeline.schema.json
# sdk-full with the settings that the paper's search chose (its Table 3), and no search.
extends: sdk-full

search: null
inputs: []
train: { learningRate: 7.5e-6, dropout: 0.25 }
systems:
  - { name: single, input: single, train: { dropout: 0.5 } }
  - { name: pair, input: pair }
  - { name: tc, input: tc }
  - { name: tc+t, input: tc+t }
  - { name: tc+u, input: tc+u, train: { learningRate: 1.0e-5 } }
  - { name: tc+u+t, input: tc+u+t }
