# yaml-language-server: $schema=pipeline.schema.json
# sqdc-resplit for a CPU: all six inputs with a small encoder, three seeds and no search. The epochs are undersampled, as
# in the paper, but there are only four. The rate was chosen on this split's validation; docs/results.md has the figures.
extends: sqdc-resplit

encoder: sentence-transformers/all-MiniLM-L6-v2
recipe: tuned
train: { learningRate: 2.0e-4, patience: 2 }
search: null
seeds: 3
bestOf: null

report:
  title: Does context help MiniLM on RumourEval, split anew?
  published:
    note: The paper's figures are of roberta-base's best five runs of ten, on a split that is not published.
