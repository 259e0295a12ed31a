"""Which surface's swaps end frames. Each of the probe's 100 frames has one draw, so counts tell, whatever the load."""
import pytest

from support import SHIM, built, log_rows, preload, run


def frames(words):
    run(built("probes", "pacing"), *words.split(), env=preload(SHIM) | {"GLSPY_LOG": "times.csv"})
    return log_rows("times.csv")


@pytest.mark.parametrize("words, merged, others", [
    ("twin", 0, 0), ("twin first", 0, 1), ("larger", 0, 0), ("smaller first", 0, 0), ("failing renew", 0, 0),
    ("larger rare", 4, 1), ("larger rare first", 4, 1), ("larger rare twice", 6, 1), ("larger rare first renew", 4, 1),
    ("larger bursts", 1, 0), ("smaller bursts", 0, 0),
    ("smaller splash", 2, 5), ("twin splash", 4, 5), ("larger splash", 4, 5), ("larger splash closed", 0, 5)])
def test_frames_follow_the_surface_that_is_swapped_steadily(words, merged, others):
    """`merged` frames may be lost while the choice is open, and `others` are the second surface's."""
    draws = [int(row["draws"]) for row in frames(words)]
    assert draws.count(1) >= 99 - merged and draws.count(0) <= others


def test_a_rare_surface_on_a_thread_of_its_own_takes_no_frames():
    assert [row["draws"] for row in frames("larger rare thread")][-50:] == ["1"] * 50


def test_another_threads_swaps_do_not_hide_a_hitch():
    rows = frames("twin thread hitch")
    assert len(rows) == 100 and float(rows[50]["frame_ms"]) >= 400
