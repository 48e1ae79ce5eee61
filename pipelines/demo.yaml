# yaml-language-server: $schema=pipeline.schema.json
# What `npm start` runs: a small encoder on synthetic debates, in which who replies to whom tells what the text
# does not. Three seeds are the fewest that the significance tests accept.
data:
  path: pipelines/data/demo.csv
  synthetic: true

inputs: [pair, tc+u]
encoder: sentence-transformers/all-MiniLM-L6-v2
seeds: 3
train: { maxEpochs: 1, batchSize: 16, learningRate: 2.0e-4 } # small, fast steps, so that one epoch is enough

report:
  title: Does context help on synthetic debates?
