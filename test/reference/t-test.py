"""Writes t-test.json: SciPy's Student's t-tests, for packages/evaluate. Infinity and NaN are written as null."""

import json
import math
from pathlib import Path

import numpy as np
import scipy
from scipy.stats import ttest_1samp, ttest_ind

rng = np.random.default_rng(0)

CASES = {
    "overlapping runs": (rng.normal(81.5, 0.5, 5).tolist(), rng.normal(81.2, 0.5, 5).tolist()),
    "a far tail": (rng.normal(84, 0.1, 10).tolist(), rng.normal(72, 0.1, 10).tolist()),
    "unequal sizes and spreads": (rng.normal(44, 4, 3).tolist(), rng.normal(47, 0.5, 8).tolist()),
    "equal means": ([1.0, 2.0, 3.0], [0.0, 2.0, 4.0]),
    "one side constant": ([21.5, 21.5, 21.5], [30.0, 41.0, 38.5]),
    "two different constants": ([50.0, 50.0, 50.0], [25.0, 25.0, 25.0]),
    "the same constant": ([50.0, 50.0, 50.0], [50.0, 50.0, 50.0, 50.0]),
    "runs against a known constant": ([71.2, 72.9, 70.4, 73.5, 72.0], [70.1]),
}


def case(name, a, b):
    result = ttest_ind(a, b) if len(b) > 1 else ttest_1samp(a, b[0])
    t, p = (float(x) if math.isfinite(x) else None for x in (result.statistic, result.pvalue))
    return {"name": name, "a": a, "b": b, "t": t, "df": int(result.df), "p": p, "sd": float(np.std(a, ddof=1))}


values = {"scipy": scipy.__version__, "cases": [case(name, *args) for name, args in CASES.items()]}
Path(__file__).with_suffix(".json").write_text(json.dumps(values) + "\n")
