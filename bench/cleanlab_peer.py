"""Reads labels and probabilities as JSON, and prints cleanlab's suspects, worst first, under each of its rankings."""

import json
import sys

import numpy
from cleanlab.filter import find_label_issues

given = json.load(sys.stdin)
labels, probabilities = numpy.array(given["labels"]), numpy.array(given["probabilities"])
rankings = ["self_confidence", "normalized_margin", "confidence_weighted_entropy"]
found = {name: find_label_issues(labels, probabilities, return_indices_ranked_by=name, n_jobs=1) for name in rankings}
print(json.dumps({f"cleanlab, {name}": places.tolist() for name, places in found.items()}))
