"""A frame is the time that its thread ran, waited for the GPU or the display, and was idle."""
import json
import statistics
from pathlib import Path

import pytest

from support import SHIM, ask, built, glspy, log_rows, preload, run

PAGE_FLIPS = built("workloads", "page_flips")
KMS = built("layers", "kms.so")
PARTS = ("cpu_ms", "wait_ms", "idle_ms")


def median_parts(frames):
    for frame in frames:
        assert sum(float(frame[part]) for part in PARTS) == pytest.approx(float(frame["frame_ms"]), abs=0.001)
    return [statistics.median(float(frame[part]) for frame in frames) for part in PARTS]


def logged_parts(*command, env=None):
    run(*command, env=preload(SHIM, KMS) | {"GLSPY_LOG": "times.csv"} | (env or {}))
    return median_parts(log_rows("times.csv")[1:])


@pytest.mark.parametrize("style", ["poll", "select", "epoll", "read", "handler", "atomic", "blocking"])
def test_waiting_for_a_page_flip_is_waiting_and_other_sleep_is_idle(style):
    cpu, wait, idle = logged_parts(PAGE_FLIPS, style)
    assert 2.8 < cpu < 9 and wait > 15 and idle > 9.5


@pytest.mark.parametrize("env", [{}, {"GLSPY_HUD": "1"}])
def test_a_frame_limiters_sleep_is_not_cpu_time(env):
    cpu, _, idle = logged_parts(PAGE_FLIPS, "limiter", env=env)
    assert 2.8 < cpu < 9 and idle > 9.5


def test_budgets_limit_each_part():
    answer = ask("run", "--budget", "cpu.median=9,idle.median=9,wait.median=99", "--", PAGE_FLIPS, "limiter", status=1)
    assert [limit["met"] for limit in answer["budget"]] == [True, False, True]


def test_captures_and_profiles_keep_the_parts():
    glspy("capture", "--frame", 6, "-o", "frame.glspy", "--", PAGE_FLIPS, "limiter")
    cpu, _, idle = median_parts([row for row in ask("info", "frame.glspy")["frame_times"][1:] if not row["slowed"]])
    assert 2.8 < cpu < 9 and idle > 9.5
    glspy("profile", "-o", "run.glspy", "--", PAGE_FLIPS, "limiter")
    glspy("export", "run.glspy", "--format", "perfetto", "-o", "run.json")
    events = json.loads(Path("run.json").read_text())["traceEvents"]
    frames = [event["args"] | {"frame_ms": event["dur"] / 1000} for event in events if event.get("cat") == "frame"]
    assert median_parts(frames[1:])[2] > 9.5


def test_no_vsync_admits_that_it_cannot_reach_a_gbm_program():
    done = run(built("shapes", "gbm_scanout"),
               env=preload(SHIM, built("layers", "board_egl.so")) | {"GLSPY_OVERRIDE": "no-vsync"})
    assert "no-vsync did not reach" in done.stderr
