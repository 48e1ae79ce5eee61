# yaml-language-server: $schema=pipeline.schema.json
# How does a line of chat relate to the one it answers? docs/papers.md says how the table is made from the STAC corpus.
data:
  path: data/stac/messages.csv

inputs: [pair, near, tc+u]
systems:
  - { name: text, combine: [pair, ngram] }
  - { name: combined, combine: [near, structure, ngram] }
  - { name: near shuffled, input: near, control: shuffled-authors }
  - { name: structure shuffled, model: structure, control: shuffled-authors }
  - { name: combined shuffled, combine: [near shuffled, structure shuffled, ngram] }
structure: true

encoder: sentence-transformers/all-MiniLM-L6-v2
maxTokens: 80
seeds: 3
train: { adapter: { rank: 8 }, precision: int8, maxEpochs: 3 }
curve: { shares: [0.113, 0.339] } # about 1,000 and 3,000 items
machine: { runThreads: 1 }

report:
  title: Does context help in games of Catan?
