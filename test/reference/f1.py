"""Writes f1.json: scikit-learn's confusion matrices and F1 scores, for packages/labels."""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.metrics import confusion_matrix, f1_score

rng = np.random.default_rng(0)


def noisy(shares, items, accuracy):
    truth = rng.choice(len(shares), items, p=shares)
    guesses = rng.integers(len(shares), size=items)
    return len(shares), truth.tolist(), np.where(rng.random(items) < accuracy, truth, guesses).tolist()


CASES = {
    "two balanced classes": noisy([0.5, 0.5], 60, 0.6),
    "four skewed classes": noisy([0.75, 0.1, 0.1, 0.05], 120, 0.5),
    "a class never predicted": (3, [0, 0, 1, 1, 2, 2], [0, 1, 1, 1, 0, 0]),
    "a class predicted but never true": (3, [0, 0, 1, 1], [0, 2, 1, 1]),
    "a class in neither truth nor prediction": (4, [0, 0, 3, 3, 3], [0, 3, 3, 3, 0]),
    "one class only": (2, [1, 1, 1], [1, 1, 1]),
    "every item wrong": (2, [0, 1, 1], [1, 0, 0]),
}


def case(name, class_count, truth, predicted):
    labels = list(range(class_count))
    return {
        "name": name,
        "classCount": class_count,
        "truth": truth,
        "predicted": predicted,
        "confusion": confusion_matrix(truth, predicted, labels=labels).tolist(),
        "byClass": (100 * f1_score(truth, predicted, labels=labels, average=None, zero_division=0)).tolist(),
        "macro": 100 * f1_score(truth, predicted, average="macro", zero_division=0),
        "weighted": 100 * f1_score(truth, predicted, average="weighted", zero_division=0),
    }


values = {"scikit-learn": sklearn.__version__, "cases": [case(name, *args) for name, args in CASES.items()]}
Path(__file__).with_suffix(".json").write_text(json.dumps(values) + "\n")
