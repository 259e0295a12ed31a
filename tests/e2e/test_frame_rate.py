"""The frame rate, and which frames count in the summary. The truth is the log's own times, or the probe's sleeps."""
import contextlib
import json
import re
import subprocess
import time
from pathlib import Path

import pytest

from steering import until
from support import GLSPY, ask, built, glspy, log_rows

PACING = built("probes", "pacing")


def rate(rows):
    return 1000 * len(rows) / sum(float(row["frame_ms"]) for row in rows)


def rows_so_far():
    return log_rows("times.csv")[:-1] if Path("times.csv").exists() else []


@contextlib.contextmanager
def running(*options):
    """Yields the program's process id, and a dictionary that gets the answer and the summary once it has ended."""
    result = {}
    with subprocess.Popen([GLSPY, "run", "--json", "--log", "times.csv", *options, "--", PACING, "endless"], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield re.search(r"--pid (\d+)", process.stderr.readline())[1], result
        finally:
            Path("stop").touch()
        answer, summary = process.communicate(timeout=60)
    result.update(json.loads(answer), summary=summary)


def draw_more(frames):
    wanted = len(rows_so_far()) + frames
    until(lambda: len(rows_so_far()) >= wanted)


def test_the_frame_rate_is_frames_over_time():
    done = glspy("run", "--json", "--frames", 41, "--log", "times.csv", "--", PACING, "uneven")
    fps = json.loads(done.stdout)["fps"]
    assert fps == pytest.approx(rate(log_rows("times.csv")[1:]), rel=0.001) and fps < 1000 / 15
    assert f"{fps:.1f} fps" in done.stderr


def test_slow_motion_counts_in_the_frame_rate_and_a_pause_does_not():
    with running() as (pid, answer):
        draw_more(3)
        paused_at = ask("ctl", "--pid", pid, "--pause")
        time.sleep(0.7)
        ask("ctl", "--pid", pid, "--resume")
        draw_more(3)
        now = ask("ctl", "--pid", pid)
    assert paused_at["fps"] == 0
    rows = log_rows("times.csv")
    assert (len(rows) - 1) * abs(1 / answer["fps"] - 1 / rate(rows[1:])) < 0.35
    assert now["fps"] > 0.5 * min(rate(rows[first:now["frame"]]) for first in range(1, now["frame"]))

    Path("stop").unlink()
    with running() as (pid, answer):
        first = ask("ctl", "--pid", pid, "--slow", 100)["frame"]
        draw_more(6)
    rows = log_rows("times.csv")[1:]
    waited_ms = 100 * (len(rows) + 1 - first)
    assert answer["fps"] <= 1000 * len(rows) / (waited_ms + sum(float(row["frame_ms"]) for row in rows) - 10)


@pytest.mark.parametrize("at_start", ["", "no-blend"])
def test_overridden_frames_are_kept_apart(at_start):
    with running("--override", at_start or "none", "--budget", "median=100000") as (pid, answer):
        draw_more(3)
        changes = [(ask("ctl", "--pid", pid, "--override", *words)["frame"], draw_more(10))[0] for words in (
            ["no-clear,null-fs"], ["null-fs", "--draws", 0], [at_start or "none"])]
    rows = log_rows("times.csv")
    first, second, third = changes
    assert [row["overrides"] for row in rows] == ([at_start] * first + ["null-fs+no-clear"] * (second - first) +
                                                  ["null-fs+some-draws"] * (third - second) +
                                                  [at_start] * (len(rows) - third))
    own = rows[:first] + rows[third:]
    assert (answer["frames"], answer["frame_ms"]["frames"]) == (len(rows), len(own))
    assert answer["overrides"] == at_start.split() and answer["fps"] == pytest.approx(rate(own[1:]), rel=0.001)
    assert answer["budget"][0]["actual_ms"] == answer["frame_ms"]["median"]
    assert all(rows[worst["frame"]]["overrides"] == at_start for worst in answer["worst_frames"])
    assert [(group["overrides"], group["frame_ms"]["frames"]) for group in answer["other_frames"]] == [
        (["null-fs", "no-clear"], second - first), (["null-fs", "some-draws"], third - second)]
    assert f"{len(own)} frames with {at_start or 'no overrides'}:" in answer["summary"]
    assert f"{second - first} frames with null-fs+no-clear:" in answer["summary"]
