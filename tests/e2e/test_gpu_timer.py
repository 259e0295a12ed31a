"""The idle shim's GPU timer never waits, splits no pass, and does not take the CPU's time for the GPU's."""
import re
import statistics

import pytest

from support import DRIVERS, SHIM, ask, built, glspy, log_rows, preload, run, without

SUBMITS = built("workloads", "submits")
VIRTUAL_GPU = built("layers", "virtual_gpu.so")
NO_TIMERS = without("EXT_disjoint_timer_query")
UNDISTURBED = {"submits": 0, "waiting_polls": 0, "locking_waits": 0}


class Run:
    def __init__(self, style, habits="", env=None):
        done = run(SUBMITS, style, env=preload(SHIM, VIRTUAL_GPU) | {"VIRTUAL_GPU": habits, "GLSPY_LOG": "times.csv"} |
                   (env or {}))
        self.summary = done.stderr
        self.counts = {name: int(count) for name, count in re.findall(r"(\w+)=(\d+)", done.stdout)}
        self.rows = log_rows("times.csv")[5:]
        self.notes = [row["gpu_note"] for row in self.rows]

    @property
    def gpu_ms(self):
        return statistics.median(float(row["gpu_ms"]) for row in self.rows)


@pytest.mark.parametrize("habits, env, method", [
    ("", {}, "timestamp queries around"),
    ("tiler", {}, "timestamp queries around"),
    ("waiting-poll", {}, "fences"),
    ("tiler query-submits", {}, "fences"),
    ("tiler", NO_TIMERS, "fences"),
])
def test_the_timer_neither_waits_nor_splits_a_pass(habits, env, method):
    result = Run("resolved", habits, env)
    assert result.counts == UNDISTURBED
    assert f"by {method}" in result.summary and 15 < result.gpu_ms < 27


def test_a_frame_that_the_program_ends_is_left_to_its_swap():
    result = Run("ended-by-program", "tiler", NO_TIMERS)
    assert result.counts == UNDISTURBED and 15 < result.gpu_ms < 27


@pytest.mark.parametrize("style, habits, env", [
    ("egl-fence", "", {}),
    ("egl-fence", "", NO_TIMERS),
    ("light", "", NO_TIMERS),
    ("many-draws", "small-buffer", {}),
])
def test_sleep_after_a_submit_is_not_gpu_time(style, habits, env):
    assert Run(style, habits, env).gpu_ms < 10


def test_sleep_after_an_egl_fence_is_not_gpu_time_on_a_real_driver():
    answer = ask("run", "--", SUBMITS, "egl-fence", env=DRIVERS["zink"] | {"GLSPY_GPU_TIMER": "timestamps"})
    assert answer["gpu_ms"]["median"] < 10


@pytest.mark.parametrize("env", [NO_TIMERS, DRIVERS["zink"] | {"GLSPY_GPU_TIMER": "timestamps"}])
def test_a_context_that_never_flushes_is_timed_all_the_same(env):
    ask("run", "--log", "times.csv", "--", SUBMITS, "worker", 150, env=env)
    assert sum(float(row["gpu_ms"] or 0) > 0 for row in log_rows("times.csv")[:20]) > 15


def test_many_draws_are_not_flushed_unless_the_driver_submits_them_unseen():
    result = Run("many-draws")
    assert result.counts == UNDISTURBED and set(result.notes) == {""}


def test_a_tiler_is_never_flushed_and_gives_an_upper_bound_instead():
    result = Run("many-draws", "tiler small-buffer")
    assert result.counts["submits"] == 15 and set(result.notes) == {"upper-bound"}


@pytest.mark.parametrize("style, habits, env", [
    ("upload", "upload-submits", {}),
    ("two-passes", "", NO_TIMERS),
    ("light", "slow-swap", NO_TIMERS),
])
def test_an_upper_bound_says_so(style, habits, env):
    result = Run(style, habits, env)
    assert set(result.notes) == {"upper-bound"} and "gpu is only an upper bound in" in result.summary


def test_an_upper_bound_can_meet_a_budget_but_not_miss_it():
    answer = ask("run", "--budget", "gpu.median=900", "--", SUBMITS, "two-passes", 6, env=NO_TIMERS)
    assert answer["budget_met"] and [note["name"] for note in answer["gpu_notes"]] == ["upper-bound"]
    done = glspy("run", "--budget", "gpu.median=5", "--", SUBMITS, "two-passes", 6, env=NO_TIMERS, status=2)
    assert "only an upper bound" in done.stderr


def test_a_capture_keeps_the_note():
    glspy("capture", "--frame", 5, "-o", "frame.glspy", "--", SUBMITS, "two-passes", 8, env=NO_TIMERS)
    assert ask("info", "frame.glspy")["frame_times"][1]["gpu_note"]["name"] == "upper-bound"


@pytest.mark.parametrize("habits, env, note, reason", [
    ("no-fences", NO_TIMERS, "no-fence", "could not make or signal a fence"),
    ("", {"GLSPY_GPU_TIMER": "none"}, "timer-off", "GLSPY_GPU_TIMER is none"),
])
def test_an_unknown_time_says_why(habits, env, note, reason):
    result = Run("heavy", habits, env)
    assert {(row["gpu_ms"], row["gpu_note"]) for row in result.rows} == {("", note)}
    assert reason in result.summary
