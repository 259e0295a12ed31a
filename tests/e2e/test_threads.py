"""The critical path and waits, of programs in which they are known by construction."""
import os
import signal
import subprocess

import pytest

from profiling import GL, METHODS, glspy_by, need_perf, program, record, refusal, running
from support import THREADS, ask, glspy, run

WAITS = ["--threads"]


def shares(answer):
    found = {}
    for row in answer["critical_path"]:
        found[row["thread"]] = found.get(row["thread"], 0) + row["pct"]
    return found


def names(stack):
    return [frame["name"] for frame in stack]


@METHODS
@pytest.mark.parametrize("kind", ["pipeline", "convoy", "barrier", "busy", "relay", "server"])
def test_each_threads_share_is_within_five_points(kind, method):
    told = record(program("paths"), kind, options=WAITS, method=method).stdout
    seconds = {name: float(figure) for name, figure in map(str.split, told.splitlines())}
    answer = ask("threads", "run.glspy")
    # Getting a core, and starting and ending, take what the machine's load makes them.
    found = {row["thread"]: row["ms"] for row in answer["critical_path"]}
    whole = sum(found.values())
    slack = max(0, whole - 1000 * sum(seconds.values()))
    for name in set(seconds) | set(found):
        assert -0.05 * whole < found.get(name, 0) - 1000 * seconds.get(name, 0) < 0.05 * whole + slack, (name, found,
                                                                                                         told)
    assert "busy" not in found and sum(shares(answer).values()) == pytest.approx(100, abs=0.1)
    assert [row["pct"] for row in answer["critical_path"]] == sorted((row["pct"] for row in answer["critical_path"]),
                                                                     reverse=True)
    assert answer["dropped_events"] == 0 and answer["deadlocks"] == []
    assert sum(level["pct"] for level in answer["concurrency"]) == pytest.approx(100, abs=0.1)


@METHODS
def test_a_lock_has_its_name_stacks_and_gain(method):
    record(program("paths"), "convoy", options=WAITS, method=method)
    answer = ask("threads", "run.glspy")
    lock = next(row for row in answer["objects"] if row["kind"] != "sleep")
    assert (lock["name"], lock["kind"]) == ("mutex shared_lock", "mutex")
    assert names(lock["waiter"]["stack"])[0] == "hold_the_lock" == names(lock["holder"]["stack"])[0]
    assert lock["waiter"]["stack"][0]["line"] + 2 == lock["holder"]["stack"][0]["line"]
    # Without the lock, only the longest thread's 60% would be left.
    assert lock["gain_pct"] == pytest.approx(40, abs=12)
    assert "If nobody had to wait for mutex shared_lock" in glspy("threads", "run.glspy").stdout
    waited = [row["wait_ms"] for row in ask("threads", "run.glspy", "--sort", "waiting")["objects"]]
    assert waited == sorted(waited, reverse=True)


def test_what_runs_on_the_path_is_told_from_what_only_runs():
    record(program("paths"), "busy", options=WAITS, env={"SPIN": "1"})
    answer = ask("threads", "run.glspy", "--hide-system")
    assert answer["functions"][0]["name"] == "work" == answer["lines"][0]["name"]
    assert "spin_for_ever" not in names(answer["functions"])
    assert "spin_for_ever" in names(ask("report", "run.glspy")["functions"])
    assert shares(ask("threads", "run.glspy", "--thread", "busy"))["busy"] > 50
    assert shares(ask("threads", "run.glspy", "--time", "0.2-0.4")) == {"paths": 100}


def test_threads_that_share_one_core_are_ready_and_oversubscribed():
    need_perf()
    run("taskset", "-c", str(min(os.sched_getaffinity(0))), *glspy_by("perf"), "profile", *WAITS, "-o", "run.glspy",
        "--", program("split"), 60, 2)
    answer = ask("threads", "run.glspy")
    assert {level["level"]: level["pct"] for level in answer["concurrency"]}["oversubscribed"] > 60
    assert sum(row["ready_ms"] for row in answer["threads"]) > sum(row["running_ms"] for row in answer["threads"]) > 0


@METHODS
def test_a_loader_that_stalls_a_frame_is_its_path(method):
    record(program("loader", *GL), options=WAITS, method=method)
    stalled, usual = ask("threads", "run.glspy", "--frame", 20), ask("threads", "run.glspy", "--frame", "22-39")
    assert stalled["critical_path"][0]["thread"] == "decoder" and stalled["critical_path"][0]["pct"] > 90
    assert stalled["functions"][0]["name"] == "decode_texture" and stalled["objects"][0]["name"] == "mutex asset_lock"
    assert shares(usual)["loader"] > 95


def test_the_gpu_is_one_more_thread():
    record(program("loader", *GL), "gpu", options=WAITS, env=THREADS)
    answer = ask("threads", "run.glspy", "--frame", "5-39")
    assert answer["critical_path"][0]["thread"] == "GPU" and answer["critical_path"][0]["pct"] > 70
    assert answer["objects"][0]["kind"] == "gpu" and names(
        answer["objects"][0]["waiter"]["stack"])[:2] == ["glFinish", "main"]


@METHODS
def test_a_deadlock_is_shown_as_its_cycle(method):
    command = [*glspy_by(method), "profile", *WAITS, "-o", "run.glspy", "--", program("paths"), "deadlock"]
    with running(*command, stdout=subprocess.PIPE) as recorder:
        assert recorder.stdout.readline() == recorder.stdout.readline() == "stuck\n"
        with pytest.raises(subprocess.TimeoutExpired):
            recorder.wait(1)
        recorder.send_signal(signal.SIGINT)
        assert recorder.wait(30) == 0
    [cycle] = ask("threads", "run.glspy")["deadlocks"]
    assert {(row["thread"], row["waits_for"], row["holder"]["thread"], row["stack"][0]["name"])
            for row in cycle} == {("reader", "mutex shared_lock", "locker", "take_both"),
                                  ("locker", "read-write lock rwlock", "reader", "take_both")}
    assert "Deadlock:" in glspy("threads", "run.glspy").stdout


@METHODS
def test_waits_inside_openmp_are_unattributed(method):
    done = record(program("openmp", "-fopenmp"), options=WAITS, method=method, env={"OMP_WAIT_POLICY": "passive"})
    answer = ask("threads", "run.glspy")
    assert done.stdout == "done\n" and answer["unattributed_pct"] > 50
    assert any("unattributed" in warning for warning in answer["warnings"])


@METHODS
def test_cancellation_time_outs_errno_and_old_versions_stay_and_free_locks_record_nothing(method):
    run(program("manners"))
    record(program("manners"), options=WAITS, method=method)
    info = ask("info", "run.glspy")
    assert info["profile"]["events"] < 5000 and info["dropped_events"] == 0


def test_events_without_room_are_counted():
    script = f"kill -STOP $PPID; {program('waiter')} waits 60000 0; kill -CONT $PPID"
    assert "events were dropped" in record("sh", "-c", script, options=WAITS).stderr
    assert ask("threads", "run.glspy")["dropped_events"] > 1000


def test_a_profile_without_waits_says_how_to_get_them():
    record("true")
    assert "--threads" in refusal("threads", "run.glspy")
