"""Writes mtl.json: two epochs of MTL-XLD without dropout, by PyTorch's gradients and Keras's form of Adam.

pip install torch && python test/reference/mtl.py
"""

import json
import math
from pathlib import Path

import torch

ITEMS, WIDTH, HIDDEN, LABELS, BATCH, ALPHA = 40, 3, 128, 4, 32, 0.2


def formula(*shape):
    i = torch.arange(math.prod(shape))
    return (((i * i * 31 + i * 7919 + 13) % 10007).double() / 10007 - 0.5).reshape(shape)


def cross_label(y, p):
    pairs = [torch.exp(p[k] - p[l]) for k in range(LABELS) for l in range(LABELS) if y[l] and not y[k]]
    return sum(pairs) / len(pairs) if pairs else 0


vectors = formula(ITEMS, WIDTH)
# Item i has the labels whose bits are set in i, so some have none and some have all.
truth = torch.tensor([[i >> bit & 1 for bit in range(LABELS)] for i in range(ITEMS)]).double()
weights = [formula(*shape).requires_grad_() for shape in [(HIDDEN, WIDTH), (HIDDEN,), (LABELS, HIDDEN), (LABELS,)]]
moments = [(torch.zeros_like(w), torch.zeros_like(w)) for w in weights]
orders = [list(range(ITEMS)), list(range(ITEMS))[::-1]]

batches = [order[start : start + BATCH] for order in orders for start in range(0, ITEMS, BATCH)]
for t, rows in enumerate(batches, 1):
    p = torch.sigmoid(torch.relu(vectors[rows] @ weights[0].T + weights[1]) @ weights[2].T + weights[3])
    loss = torch.nn.functional.binary_cross_entropy(p, truth[rows]) + ALPHA * sum(map(cross_label, truth[rows], p))
    rate = 1e-3 * math.sqrt(1 - 0.999**t) / (1 - 0.9**t)
    for w, g, (m, v) in zip(weights, torch.autograd.grad(loss, weights), moments):
        m.mul_(0.9).add_(0.1 * g)
        v.mul_(0.999).add_(0.001 * g * g)
        w.data -= rate * m / (v.sqrt() + 1e-7)

trained = [[round(x, 8) for x in w.flatten().tolist()] for w in weights]
reference = {"torch": torch.__version__, "alpha": ALPHA, "orders": orders, "trained": trained}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference) + "\n")
