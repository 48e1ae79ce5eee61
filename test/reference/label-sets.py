"""Writes label-sets.json: scikit-learn's scores of label sets and of two stance targets, for packages/labels."""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.metrics import accuracy_score, f1_score, jaccard_score, precision_score, recall_score

rng = np.random.default_rng(0)


def noisy_sets(shares, items, flips):
    truth = rng.random((items, len(shares))) < shares
    return truth, truth ^ (rng.random(truth.shape) < flips)


def noisy_stances(items):
    truth, guesses = rng.choice(["FAVOR", "AGAINST", "NONE"], (2, items, 2), p=[0.2, 0.45, 0.35])
    return truth.tolist(), np.where(rng.random(truth.shape) < 0.5, truth, guesses).tolist()


MULTILABEL = {
    "ten skewed labels": noisy_sets(np.linspace(0.4, 0.02, 10), 80, 0.1),
    "mostly empty sets": noisy_sets([0.1, 0.1, 0.05], 40, 0.1),
    "a label seen once, and one never": ([[1, 1, 0], [1, 0, 0], [0, 0, 0]], [[1, 0, 0], [1, 0, 0], [0, 0, 0]]),
    "nothing predicted": ([[1, 0], [1, 1]], [[0, 0], [0, 0]]),
    "only empty sets": ([[0, 0], [0, 0]], [[0, 0], [0, 0]]),
}

TWO_TARGETS = {
    "three skewed stances": noisy_stances(60),
    "a stance that never occurs": (
        [["AGAINST", "FAVOR"], ["NONE", "AGAINST"]],
        [["AGAINST", "FAVOR"], ["NONE", "FAVOR"]],
    ),
    "a target without a stance": ([["NONE", "FAVOR"], ["NONE", "AGAINST"]],) * 2,
}


def multilabel(name, truth, predicted):
    truth, predicted = np.array(truth, dtype=int), np.array(predicted, dtype=int)
    labels = np.array(list("abcdefghij"[: truth.shape[1]]))
    scores = {
        "score": jaccard_score(truth, predicted, average="samples", zero_division=1),
        "exactMatch": accuracy_score(truth, predicted),
        "macroF1": f1_score(truth, predicted, average="macro", zero_division=0),
        "macroPrecision": precision_score(truth, predicted, average="macro", zero_division=0),
        "macroRecall": recall_score(truth, predicted, average="macro", zero_division=0),
        "weightedF1": f1_score(truth, predicted, average="weighted", zero_division=0),
        "classF1": f1_score(truth, predicted, average=None, zero_division=0),
    }
    return {
        "name": name,
        "labels": labels.tolist(),
        "truth": [labels[row == 1].tolist() for row in truth],
        "predicted": [labels[row == 1].tolist() for row in predicted],
        "scores": {key: (100 * np.array(value)).tolist() for key, value in scores.items()},
    }


def two_targets(name, truth, predicted):
    by_target = [
        f1_score(wanted, given, labels=["FAVOR", "AGAINST"], average="macro", zero_division=0)
        for wanted, given in zip(zip(*truth), zip(*predicted))
    ]
    return {"name": name, "truth": truth, "predicted": predicted, "score": 100 * float(np.mean(by_target))}


values = {
    "scikit-learn": sklearn.__version__,
    "multilabel": [multilabel(name, *args) for name, args in MULTILABEL.items()],
    "twoTargets": [two_targets(name, *args) for name, args in TWO_TARGETS.items()],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(values) + "\n")
