# yaml-language-server: $schema=pipeline.schema.json
# Does the gain come from the structure? Each control has the settings of the input that it ablates. The paper
# has no such rows. The other rows are those of sdk-published, and share its runs in the store.
extends: sdk-published

systems:
  - { name: pair, input: pair }
  - { name: tc+t, input: tc+t }
  - { name: tc+u, input: tc+u, train: { learningRate: 1.0e-5 } }
  - { name: tc+u+t, input: tc+u+t }
  - { name: tc+t shuffled-times, input: tc+t, control: shuffled-times }
  - { name: tc+u shuffled-authors, input: tc+u, control: shuffled-authors, train: { learningRate: 1.0e-5 } }
  - { name: tc+u+t no-text, input: tc+u+t, control: no-text }

report:
  title: Where does the gain on Kialo come from?
