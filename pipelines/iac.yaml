# yaml-language-server: $schema=pipeline.schema.json
# Does a post in a political debate support the one it answers? docs/papers.md says how the table is made from the
# Internet Argument Corpus.
data:
  path: data/iac-4forums/messages.csv.gz

inputs: [pair]
systems:
  - { name: tc+u, input: tc+u, maxTokens: 128 }
  - { name: text, combine: [pair, ngram] }
  - { name: combined, combine: [pair, structure, ngram] }
  - { name: structure shuffled, model: structure, control: shuffled-authors }
  - { name: combined shuffled, combine: [pair, structure shuffled, ngram] }
structure: true

encoder: sentence-transformers/all-MiniLM-L6-v2
maxTokens: 64 # posts are long, and this keeps a run to minutes on a CPU
seeds: 3
train: { adapter: { rank: 8 }, precision: int8, maxEpochs: 1 }
curve: { shares: [0.057, 0.169], seeds: 1 } # about 1,000 and 3,000 items
machine: { runThreads: 1 }

report:
  title: Does context help in political debates?
