"""The frame rate, and which frames count in the summary. The truth is the log's own times, or the probe's sleeps."""
import contextlib
import json
import os
import pty
import re
import subprocess
import time
from pathlib import Path

import pytest

from steering import started, until, viewing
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


def shown_by_watch(pid):
    ours, theirs = pty.openpty()
    with subprocess.Popen([GLSPY, "watch", "--pid", str(pid)], stdout=theirs) as client:
        try:
            shown = b""
            while not (found := re.search(rb"([\d.]+) fps", shown)):
                shown += os.read(ours, 4096)
        finally:
            client.kill()
    os.close(ours)
    os.close(theirs)
    return float(found[1])


def test_a_running_program_shows_frames_over_time_everywhere():
    with started(PACING, "uneven", "endless", env={"GLSPY_LOG": "times.csv"}) as process, viewing() as viewer:
        def rates():
            listed = next(program for program in ask("ps")["programs"] if program["pid"] == process.pid)
            printed = re.search(rf"(?m)^ *{process.pid} .* ([\d.]+)  /", glspy("ps").stdout)[1]
            return [listed["fps"], float(printed), ask("watch", "--pid", process.pid, "--frames", 1)["fps"],
                    shown_by_watch(process.pid), until(lambda: viewer.api(f"programs/{process.pid}/frames")["fps"])]

        draw_more(40)
        assert [fps for fps in rates() if not 0 < fps < 1000 / 14] == [], "1000 over the median would be 200"
        first = ask("ctl", "--pid", process.pid, "--slow", 100)["frame"]
        until(lambda: viewer.api(f"programs/{process.pid}/frames")["frame"] > first + 1)
        assert [fps for fps in rates() if not 0 < fps <= 10] == []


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
    assert answer["overrides"] == at_start.split()
    # Switching an override off is work of ours, which takes time but is in no frame time.
    assert 0.5 < answer["fps"] / rate(own[1:]) < 1.001
    assert answer["budget"][0]["actual_ms"] == answer["frame_ms"]["median"]
    assert all(rows[worst["frame"]]["overrides"] == at_start for worst in answer["worst_frames"])
    assert [(group["overrides"], group["frame_ms"]["frames"]) for group in answer["other_frames"]] == [
        (["null-fs", "no-clear"], second - first), (["null-fs", "some-draws"], third - second)]
    assert f"{len(own)} frames with {at_start or 'no overrides'}:" in answer["summary"]
    assert f"{second - first} frames with null-fs+no-clear:" in answer["summary"]


def test_frames_before_after_count_in_no_figure():
    """A slow start only moves more frames into the first seconds, so the log says which are left."""
    answer = ask("run", "--after", 1, "--frames", 20, "--log", "times.csv", "--", PACING, "loading", "endless")
    rows = log_rows("times.csv")
    early, counted = rows[:-20], rows[-20:]
    assert sum(float(row["frame_ms"]) for row in early[:-1]) < 1000 <= sum(float(row["frame_ms"]) for row in early) + 1
    assert (answer["frames"], answer["frame_ms"]["frames"]) == (20, 20)
    assert answer["draws_per_frame"] == pytest.approx(sum(int(row["draws"]) for row in counted) / 20)
    assert answer["fps"] == pytest.approx(rate(counted), rel=0.001)
    assert answer["frame_ms"]["p99"] == pytest.approx(max(float(row["frame_ms"]) for row in counted), rel=0.005)
    assert min(worst["frame"] for worst in answer["worst_frames"]) >= len(early)


def test_a_program_that_ends_before_after_has_no_figures():
    scene = built("probes", "staircase")
    done = glspy("run", "--json", "--after", 1000, "--", scene)
    assert [json.loads(done.stdout)[key] for key in ("frames", "fps", "frame_ms")] == [0, None, None]
    assert "drew 0 frames after its first 1000 s, and 6 within them" in done.stderr
    glspy("run", "--after", 1000, "--budget", "p95=1000", "--", scene, status=2)
    assert "--after" in glspy("run", "--after", "1,5", "--", scene, status=2).stderr
