# yaml-language-server: $schema=pipeline.schema.json
# What `npm start` runs: a small encoder on synthetic debates, in which who replies to whom tells what the text
# does not. One seed shows the gap, but is too few for the significance tests.
data:
  path: pipelines/data/demo.csv
  synthetic: true

inputs: [pair, tc+u]
encoder: sentence-transformers/all-MiniLM-L6-v2
seeds: 1

report:
  title: Does context help on synthetic debates?
