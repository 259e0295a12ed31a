"""The intervals that `make bench` prints. tests/unit/stats.c has those of the commands."""
import math
import runpy

from support import ROOT


def test_the_interval_of_a_median_holds_95_times_in_100():
    """Its bounds are order statistics, so the binomial distribution gives the chance of a miss exactly."""
    median_with_interval = runpy.run_path(str(ROOT / "tests/bench/rounds.py"))["median_with_interval"]
    for count in range(6, 200):
        _, low, high = median_with_interval(range(count))
        assert 0.95 <= sum(math.comb(count, below) for below in range(low + 1, high + 1)) / 2 ** count
