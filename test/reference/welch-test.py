"""Writes welch-test.json: SciPy's Welch's t-tests, for packages/evaluate."""

import json
from pathlib import Path

import numpy as np
import scipy
from scipy.stats import ttest_ind

rng = np.random.default_rng(0)

CASES = {
    "thirty close resamples": (rng.normal(49.6, 0.9, 30).tolist(), rng.normal(48.8, 1.0, 30).tolist()),
    "a far tail": (rng.normal(40.9, 1.6, 30).tolist(), rng.normal(49.6, 0.9, 30).tolist()),
    "unequal sizes and spreads": (rng.normal(44, 4, 2).tolist(), rng.normal(47, 0.5, 8).tolist()),
    "one side constant": ([21.5, 21.5, 21.5], [30.0, 41.0, 38.5]),
}


def case(name, a, b):
    result = ttest_ind(a, b, equal_var=False)
    return {"name": name, "a": a, "b": b, "t": result.statistic, "df": result.df, "p": result.pvalue}


values = {"scipy": scipy.__version__, "cases": [case(name, *args) for name, args in CASES.items()]}
Path(__file__).with_suffix(".json").write_text(json.dumps(values) + "\n")
