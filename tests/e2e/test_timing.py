"""Frame times and counters. Times are compared within one frame or one run, with wide margins."""
import re
import statistics

import pytest

from support import BUILD, DRIVERS, SHIM, THREADS, ask, built, log_rows, messages, preload, run, without

PLANTED = built("workloads", "planted")
NO_TIMERS = without("EXT_disjoint_timer_query")


def logged(*command, env=None):
    done = run(*command, env=preload(SHIM) | THREADS | (env or {}) | {"GLSPY_LOG": "times.csv"})
    return log_rows("times.csv"), done


def share(rows, part):
    return statistics.median(float(row[part]) / float(row["frame_ms"]) for row in rows[2:])


@pytest.mark.parametrize("env, method", [
    (DRIVERS["llvmpipe"] | {"GLSPY_GPU_TIMER": "flushes"}, "timestamp queries at each flush"),
    (DRIVERS["zink"] | {"GLSPY_GPU_TIMER": "timestamps"}, "timestamp queries around each batch"),
    (DRIVERS["zink"] | {"GLSPY_GPU_TIMER": "elapsed"}, "elapsed-time queries"),
    (NO_TIMERS, "fences (approximate)"),
])
def test_gpu_time_follows_the_gpus_work_and_not_the_cpus(env, method):
    rows, done = logged(PLANTED, "fragment", 7, env=env)
    assert 0.6 < share(rows, "gpu_ms") < 1.05 and share(rows, "cpu_ms") < 0.4
    assert f"by {method}" in done.stderr
    rows, _ = logged(PLANTED, "overlap", 5, env=env)
    assert share(rows, "gpu_ms") < 0.98 and all(float(row["idle_ms"]) >= 149 for row in rows)


def test_the_timer_test_rejects_queries_that_lie():
    assert ask("run", "--frames", 1, "--", PLANTED, "cpu", env=THREADS)["gpu_method"] in ("flushes", "fences")


@pytest.mark.parametrize("env", [{}, NO_TIMERS])
def test_a_stall_inside_a_draw_is_a_wait(env):
    rows, _ = logged(BUILD / "glspy-demo", "--plant", "fragment", "--frames", 5, env=env)
    assert share(rows, "wait_ms") > 0.6 and share(rows, "gpu_ms") > 0.6


def test_a_time_that_is_not_known_stays_empty():
    rows, done = logged(built("probes", "staircase"), env={"GLSPY_GPU_TIMER": "none"})
    assert [row["gpu_ms"] for row in rows] == [""] * 6
    assert re.search(r"gpu +unknown", done.stderr)


def test_a_driver_that_cannot_give_its_clock_gives_no_time():
    rows, _ = logged(built("scenes", "es2_client_arrays"), env=DRIVERS["es2"] | {"GLSPY_GPU_TIMER": "flushes"})
    assert [row["gpu_ms"] for row in rows] == [""] * 6


@pytest.mark.parametrize("method", ["timestamps", "flushes", "elapsed", "fences"])
def test_the_programs_own_timers_keep_working(method):
    for program in (built("shapes", "own_timer"), built("scenes", "queries_errors")):
        rows, _ = logged(program, env=DRIVERS["zink"] | {"GLSPY_GPU_TIMER": method})
        assert all(row["gpu_ms"] for row in rows)


def test_counters():
    rows, _ = logged(built("workloads", "drawstorm"), 3, 50)
    assert [[row[key] for key in ("frame", "draws", "primitives", "state_changes", "upload_bytes")]
            for row in rows[1:]] == [["1", "50", "100", "200", "0"], ["2", "50", "100", "200", "0"]]
    assert int(rows[0]["upload_bytes"]) == 32 * 64 * 64 * 4 + 16 * 12 + 32
    rows, _ = logged(built("scenes", "indirect_draws"))
    assert rows[3]["primitives"] == "" and int(rows[3]["draws"]) > 0


def test_one_line_at_the_first_frame_and_a_summary_that_agrees_with_the_log():
    rows, done = logged(built("workloads", "drawstorm"), 101, 20)
    first, heading = messages(done)
    assert re.search(r"process \d+ draws on llvmpipe", first) and "drew 101 frames" in heading
    times = sorted(float(row["frame_ms"]) for row in rows)
    printed = re.search(r"frame +(\S+) +(\S+) +(\S+) +(\S+) fps, 1% low (\S+) fps", done.stderr).groups()
    later = [float(row["frame_ms"]) for row in rows[1:]]
    assert list(map(float, printed)) == pytest.approx(
        [times[50], times[95], times[99], 100000 / sum(later), 1000 / max(later)], rel=0.005, abs=0.06)
    worst = max(rows, key=lambda row: float(row["frame_ms"]))
    assert re.search(r"worst frames:\s+(\d+) ", done.stderr)[1] == worst["frame"]


def test_run_ends_the_program_and_gives_json():
    answer = ask("run", "--frames", 5, "--log", "times.csv", "--", BUILD / "glspy-demo", "--size", "64x64")
    assert (answer["status"], answer["frames"], answer["gpu_ms"]["frames"]) == (0, 5, 5)
    assert answer["frame_ms"]["median"] > 0 and len(log_rows("times.csv")) == 5
