"""Writes ranking.json: scikit-learn's scores of each class, for probabilities with many ties.

pip install scikit-learn && python test/reference/ranking.py
"""
import json
from pathlib import Path

import numpy as np
from sklearn import metrics

random = np.random.default_rng(0)
NAMES = np.array(["a", "b", "c"])
truth = random.choice(3, 80, p=[0.6, 0.3, 0.1])
probabilities = np.round(random.dirichlet(np.ones(3), 80) * 0.7 + 0.3 * np.eye(3)[truth] * random.random((80, 1)), 1)
predicted = probabilities.argmax(1)
precision, recall, f1, support = metrics.precision_recall_fscore_support(truth, predicted)
classes = [dict(name=name, items=int(support[c]), precision=100 * precision[c], recall=100 * recall[c], f1=100 * f1[c],
                averagePrecision=100 * metrics.average_precision_score(truth == c, probabilities[:, c]),
                rocAuc=100 * metrics.roc_auc_score(truth == c, probabilities[:, c])) for c, name in enumerate(NAMES)]
items = [dict(truth=NAMES[t], predicted=NAMES[p], probabilities=dict(zip(NAMES, row))) for t, p, row in zip(truth, predicted, probabilities)]
Path(__file__).with_name("ranking.json").write_text(json.dumps(dict(items=items, classes=classes), separators=(",", ":")) + "\n")
