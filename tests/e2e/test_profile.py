"""Recording: by perf events, and by the timer where they are refused."""
import os
import pty
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from profiling import (GL, METHODS, functions, glspy_by, library, need_perf, paths, program, record, refusal, running)
from steering import started
from support import GLSPY, ask, glspy, run

SPLIT = {"heavy": 50, "inlined": 30, "light": 20}


def shares(*options, path="run.glspy"):
    rows = functions("--hide-system", *options, path=path)
    return {name: rows[name]["self_pct"] for name in SPLIT}


def wait_for(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_samples(path):
    """Once the first second is on disk."""
    return lambda: any(part.stat().st_size > 100 for part in Path().glob(f"{path}.*.part"))


@METHODS
def test_a_known_split_is_found_within_three_points(method):
    # The timer fires at the kernel's ticks, so it needs longer for the same certainty.
    done = record(program("split"), 700 if method == "perf" else 2200, 1, method=method)
    assert done.stdout == "done\n" and ("by a timer" in done.stderr) == (method == "timer")
    assert shares() == pytest.approx(SPLIT, abs=3)
    answer = ask("report", "run.glspy")
    assert answer["method"] == method and answer["cut_stacks_pct"] < 1
    assert {thread["thread"] for thread in answer["threads"]} == {"split", "worker-0"}
    assert Path("run.glspy").stat().st_size < 40 * answer["samples"]


@METHODS
@pytest.mark.unsanitized("it stands in for qsort")
def test_hard_stacks_are_whole(method):
    plugins = [shutil.copy(library(f"-DNAME={name}_plugin"), f"./{name} plugin.so") for name in ("first", "second")]
    Path(record(program("stacks"), *plugins, method=method).stdout.strip()).unlink()
    found = {
        path[path.index("main"):]: row["total_ms"]
        for path, row in paths("--hide-system").items() if "main" in path
    }
    for path in [("recurse",) * 301, ("realigned", "recurse"), ("interrupted", "in_handler"), ("in_child",),
                 ("through_libc", "compare"), ("load_and_call", "first_plugin"), ("load_and_call", "second_plugin"),
                 ("call_jit_code", "script: <b>count down</b>; now"), ("demo::physics::step",), ("demo::audio::mix",)]:
        assert 60 < found[("main", *path)] < 240, path
    # Its callers are read a moment later, when it may have returned.
    assert found[("main", "huge_frame")] > 0 and functions()["huge_frame"]["total_ms"] > 120
    assert any("approximate" in warning for warning in ask("report", "run.glspy")["warnings"])


def test_cpp_functions_have_their_whole_names():
    record(program("names"))
    assert {"engine::Mesh<float>::skin(float)", "engine::Mesh<double>::skin(double)", "engine::cull(int)"} <= set(
        functions())
    assert ask("report", "run.glspy", "--function", " cull ")["callers"][0]["name"] == "main"
    assert "2 functions match 'skin'" in refusal("report", "run.glspy", "--function", "skin")


@METHODS
def test_a_crash_keeps_the_samples(method):
    done = record(program("split"), 100, 0, "crash", method=method, status=128 + signal.SIGABRT)
    assert "signal 6" in done.stderr and max(shares(), key=shares().get) == "heavy"


@METHODS
def test_children_are_followed_and_a_deleted_binary_keeps_its_names(method):
    shutil.copy(program("split"), "gone")
    record("sh", "-c", "./gone 150; sleep 0.2; rm gone; exit 7", method=method, status=7)
    assert functions("--process", "gone")["heavy"]["self_pct"] > 30


def test_the_timer_leaves_the_programs_signals_alone():
    run(program("signals"))
    record(program("signals"), method="timer")
    assert functions()["work_with_all_blocked"]["total_ms"] > 50


@METHODS
def test_a_duration_ends_the_program_without_failure(method):
    record(program("split"), 10 ** 9, options=["--duration", "0.5s"], method=method)
    answer = ask("report", "run.glspy")
    assert answer["seconds"] >= 0.5 and not Path(f"/proc/{answer['threads'][0]['pid']}").exists()


def test_a_terminal_shows_progress_and_ctrl_c_saves():
    pid, terminal = pty.fork()
    if pid == 0:
        os.execv(GLSPY, [GLSPY, "profile", "--", program("split"), "1000000000"])
    shown = b""
    while shown.count(b"Ctrl-C stops") < 3:
        shown += os.read(terminal, 1000)
    os.write(terminal, b"\x03")
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 0
    os.close(terminal)
    assert b"samples, " in shown and functions(path="profile.glspy")["heavy"]["self_pct"] > 30


def test_a_killed_recorder_leaves_a_file_that_opens_and_the_older_one():
    Path("run.glspy").write_text("older")
    with running(GLSPY, "profile", "-o", "run.glspy", "--", program("split"), 10**9,
                 start_new_session=True) as recorder:
        wait_for(has_samples("run.glspy"))
        os.killpg(recorder.pid, signal.SIGKILL)
    answer = ask("report", next(Path().glob("*.part")))
    assert answer["cut_off"] and answer["functions"][0]["name"] == "heavy"
    assert Path("run.glspy").read_text() == "older"


@METHODS
def test_lost_samples_are_counted(method):
    command = [
        "profile", "--rate", 10000, "-o", "run.glspy", "--duration", 60, "--",
        program("split"), 10**9, 0, "deep"
    ]
    with running(*glspy_by(method), *command, stderr=subprocess.PIPE) as recorder:
        wait_for(has_samples("run.glspy"))
        child = Path(f"/proc/{recorder.pid}/task/{recorder.pid}/children").read_text().split()[0]

        def ticks():
            return int(Path(f"/proc/{child}/stat").read_text().split()[13])

        for number, more in (signal.SIGSTOP, 50 if method == "perf" else 600), (signal.SIGCONT, 20):
            recorder.send_signal(number)
            until = ticks() + more
            wait_for(lambda: ticks() > until)
        recorder.terminate()
        assert "samples were lost" in recorder.communicate()[1]
    assert ask("report", "run.glspy")["lost_samples"] > 0


@pytest.mark.parametrize("target", ["pid", "all"])
def test_running_processes_are_sampled_without_the_shim(target):
    need_perf()
    with running(program("split"), 10 ** 9, 2) as process:
        wait_for(lambda: len(os.listdir(f"/proc/{process.pid}/task")) == 3)
        glspy("profile", *(["--all"] if target == "all" else ["--pid", process.pid]), "--duration", 1, "-o",
              "run.glspy")
        assert process.poll() is None
    answer = ask("report", "run.glspy", "--process", process.pid)
    assert answer["functions"][0]["name"] == "heavy" and len(answer["threads"]) == 3


def test_an_attached_profile_ends_with_its_process():
    need_perf()
    with running(program("split"), 10 ** 9) as process:
        with running(GLSPY, "profile", "--pid", process.pid, "-o", "run.glspy") as recorder:
            wait_for(has_samples("run.glspy"))
            process.kill()
            assert recorder.wait(20) == 0
        assert "has ended" in refusal("profile", "--pid", process.pid)
    assert f"there is no process {process.pid}" in refusal("profile", "--pid", process.pid)


@pytest.mark.parametrize("words", [["--all"], ["--pid", os.getpid()]], ids=["all", "pid"])
def test_attaching_names_the_setting_where_perf_is_refused(words):
    assert "kernel.perf_event_paranoid" in run(*glspy_by("timer"), "profile", *words, status=2).stderr
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("words, reason", [
    ([], "needs a program"), (["--all", "--pid", 1], "give one"), (["--counts", "--pid", 1], "that glspy starts"),
    (["--rate", 0, "--", "true"], "--rate"), (["--duration", "soon", "--", "true"], "--duration"),
    (["-o", "no/such.glspy", "--", "touch", "ran"], "cannot write"), (["--", "./absent"], "cannot start")])
def test_bad_usage_is_named_before_anything_runs(words, reason):
    assert reason in refusal("profile", *words) and list(Path().iterdir()) == []


@METHODS
def test_the_slowest_frames_show_what_they_add(method):
    record(program("framed", *GL), 100, "hitches", method=method)
    slowest = ask("report", "run.glspy", "--slowest", "--hide-system")["slowest"]
    assert {24, 49, 74, 99} & set(slowest["frames"]) and slowest["functions"][0]["name"] == "collect_garbage"
    assert functions("--frame", 49)["collect_garbage"]["total_pct"] > 50
    assert "collect_garbage" not in functions("--frame", "50-73")
    assert "has frames 0 to 99" in refusal("report", "run.glspy", "--frame", 100)


def test_a_running_program_under_the_shim_gives_its_frames():
    need_perf()
    with started(program("framed", *GL), "1000000000") as process:
        glspy("profile", "--pid", process.pid, "--duration", 1, "-o", "run.glspy")
    answer = ask("report", "run.glspy")
    assert answer["frame_count"] > 5
    assert "physics" in functions("--frame", f"{answer['first_frame']}-{answer['last_frame']}")


@METHODS
def test_a_cpu_verdict_names_the_functions(method):
    answers = (run(*glspy_by(method), "diagnose", "--", program("framed", *GL), 10 ** 9).stdout for _ in range(3))
    text = next(answer for answer in answers if "Verdict: inconclusive" not in answer)
    assert "Verdict: cpu" in text and "user    animation  (framed.c:" in text and "physics" in text
