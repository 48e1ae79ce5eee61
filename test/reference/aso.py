"""Writes aso.json: deep-significance's violation ratios and bounds, for packages/evaluate.

pip install deepsig && python test/reference/aso.py
"""

import json
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np
from deepsig.aso import aso, compute_violation_ratio

warnings.simplefilter("ignore")

CASES = {
    "apart": ([74.2, 75.0, 74.6, 75.3, 74.9], [71.8, 72.5, 72.1, 72.9, 72.2]),
    "overlapping, and ahead at every rank": ([66.0, 66.7, 67.1, 67.6, 68.4], [65.2, 65.9, 66.4, 66.8, 67.3]),
    "quantiles that cross": ([58.3, 59.1, 59.8, 60.4, 60.6], [57.5, 58.4, 59.2, 60.1, 61.2]),
    "unequal sizes, and behind in the worst run": ([44.1, 46.2, 46.6, 47.0, 47.3, 47.9, 48.5], [45.0, 45.4, 45.7, 46.3]),
    "behind everywhere": ([30.5, 31.0, 31.8], [34.2, 34.9, 35.1]),
    "the same scores": ([52.0, 52.6, 53.1, 53.3, 54.0], [52.0, 52.6, 53.1, 53.3, 54.0]),
}
# Round r draws from the seed plus r, so seeds that are close would share their draws.
SEEDS = [10_000 * (i + 1) for i in range(10)]


def case(name, a, b):
    a, b = np.array(a), np.array(b)
    bounds = [aso(a, b, show_progress=False, seed=seed) for seed in SEEDS]
    return {
        "name": name,
        "a": a.tolist(),
        "b": b.tolist(),
        "ratio": float(compute_violation_ratio(a, b, dt=0.005)),
        "reverseRatio": float(compute_violation_ratio(b, a, dt=0.005)),
        "bound": {"mean": float(np.mean(bounds)), "sd": float(np.std(bounds, ddof=1))},
    }


values = {"deepsig": version("deepsig"), "seeds": len(SEEDS), "cases": [case(name, *x) for name, x in CASES.items()]}
Path(__file__).with_suffix(".json").write_text(json.dumps(values) + "\n")
