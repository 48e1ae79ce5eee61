# yaml-language-server: $schema=pipeline.schema.json
# sqdc-resplit for a CPU: all six inputs with a small encoder, three seeds and no search. It keeps the paper's recipe,
# because the tuned one was chosen on threads that this split may deal to test.
extends: sqdc-resplit

encoder: sentence-transformers/all-MiniLM-L6-v2
train: { learningRate: auto }
search: null
seeds: 3
bestOf: null

report:
  title: Does context help MiniLM on RumourEval, split anew?
  published:
    note: The paper's figures are of roberta-base's best five runs of ten, on a split that is not published.
