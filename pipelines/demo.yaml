# yaml-language-server: $schema=pipeline.schema.json
# What `npm start` runs: a small encoder on synthetic debates, in which who replies to whom tells what the text
# does not. Three seeds are the fewest that give a verdict.
data:
  path: pipelines/data/demo.csv
  synthetic: true

inputs: [pair, tc+u]
encoder: sentence-transformers/all-MiniLM-L6-v2
seeds: 3
train: { adapter: { rank: 8 }, precision: int8, maxEpochs: 1, batchSize: 16 } # small batches, so that one epoch is enough
machine: { runThreads: 1 }

report:
  title: Does context help on synthetic debates?
