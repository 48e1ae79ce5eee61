"""Writes alpha.json: synthetic votes with gaps, and their nominal alpha by the krippendorff package."""

import json
import random
from pathlib import Path

import krippendorff
import numpy

random.seed(1)


def alpha(ballots):
    width = max(map(len, ballots))
    table = numpy.array([ballot + [numpy.nan] * (width - len(ballot)) for ballot in ballots], dtype=float)
    return krippendorff.alpha(reliability_data=table.T, level_of_measurement="nominal")


def ballots_of(classes, sizes):
    truths = [random.randrange(classes) for _ in sizes]
    return [[truth if random.random() < 0.7 else random.randrange(classes) for _ in range(size)] for truth, size in zip(truths, sizes)]


sizes = [random.randint(2, 6) for _ in range(40)]
single, flags = ballots_of(4, sizes), [ballots_of(2, sizes) for _ in range(3)]
together = [[[flag[unit][vote] for flag in flags] for vote in range(size)] for unit, size in enumerate(sizes)]
values = {
    "single": {"ballots": single, "alpha": alpha(single)},
    "flags": {"ballots": together, "alpha": numpy.mean([alpha(flag) for flag in flags])},
}
Path(__file__).with_name("alpha.json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
