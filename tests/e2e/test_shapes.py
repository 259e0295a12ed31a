"""Programs of every shape run unchanged, and their frames replay."""
import re
from pathlib import Path

import numpy
import pytest

from support import DRIVERS, SHIM, ask, built, capture, dump, glspy, log_rows, messages, preload, run, shape_picture, \
    verify

BOARD = built("layers", "board_egl.so")
COUNTER = built("layers", "swap_counter.so")


def command(text):
    name, *arguments = text.split()
    return [built("shapes", name), *arguments]


def check_frame(text, frame, env=None, marks=(), options=(), replay_env=None):
    own = shape_picture(*command(text), frame=frame, env=env)
    path = capture(frame, *command(text), env=env, options=options)
    verify(path, replay_env, marks)
    assert numpy.array_equal(dump(path, env=replay_env)[..., :3], own)


HEADLESS = ["unshared_contexts", "moving_context", "brief_context", "srgb_surface", "separate_read_surface",
            "image_between_contexts", "image_of_renderbuffer", "damage_swap", "damage_swap ext", "own_timer",
            "terminate_and_restart", "reload_libraries", "lookup_default_scope", "lookup_proc_address",
            "lookup_through_glx", "lookup_missing_names", "watchful", "helper_process", "concurrent_threads"]


@pytest.mark.parametrize("driver", ["llvmpipe", "zink", "es2"])
@pytest.mark.parametrize("text", HEADLESS)
def test_a_frame_replays(text, driver):
    check_frame(text, 5, DRIVERS[driver], replay_env=DRIVERS[driver])


@pytest.mark.parametrize("text", HEADLESS + ["fork_child_exits"])
def test_a_whole_run_replays(text):
    path = capture("all", *command(text))
    assert verify(path)["frames"] >= 8
    assert not ask("info", path)["cut_off"]


@pytest.mark.threaded
@pytest.mark.parametrize("folder, name",
                         [("shapes", "concurrent_threads"), ("shapes", "moving_context"), ("scenes", "shared_thread")])
@pytest.mark.parametrize("timer", ["timestamps", "fences"])
def test_threads_are_timed_and_then_captured(folder, name, timer):
    verify(capture("2-4", built(folder, name), env={"GLSPY_GPU_TIMER": timer, "GLSPY_LOG": "f.csv"}))


@pytest.mark.parametrize("text, frame", [("two_windows", 4), ("two_windows small-first", 4), ("preserved_surface", 5),
                                         ("resized_window", 3), ("resized_window", 4), ("glx_window", 4)])
def test_x11_windows(x11, text, frame):
    check_frame(text, frame, x11)


def test_a_window_is_resized_within_a_capture(x11):
    path = capture("2-5", *command("resized_window"), env=x11)
    verify(path)
    assert dump(path, "--frame", 3).shape[:2] == (64, 96)
    assert dump(path, "--frame", 4).shape[:2] == (80, 128)


def test_a_smaller_surface_can_be_chosen(x11):
    path = capture(4, *command("two_windows"), env=x11, options=["--surface", "1"])
    verify(path)
    assert dump(path).shape[:2] == (56, 40)
    assert dump(capture(4, *command("two_windows"), env=x11, options=["--surface", "40X56"])).shape[:2] == (56, 40)


def test_wayland(wayland):
    check_frame("wayland_window", 4, wayland)


@pytest.mark.parametrize("buffers", ["2", "3"])
@pytest.mark.parametrize("name, marks", [("gbm_scanout", ()), ("buffer_age", ()), ("dma_buf_video", ["approximate"])])
def test_what_only_boards_have(name, marks, buffers):
    env = preload(BOARD) | {"BOARD_BUFFERS": buffers}
    check_frame(name, 5, env, marks)
    assert verify(capture("3-6", *command(name), env=env), marks=marks)["frames"] == 4


def test_a_lost_context_is_marked_and_the_program_recovers():
    env = preload(BOARD) | {"BOARD_LOSE_CONTEXT_AT": "3"}
    check_frame("lost_context", 6, env)
    marks = ask("info", capture("all", *command("lost_context"), env=env))["marks"]
    assert any("lost" in mark["reason"] for mark in marks)


def test_a_surfaces_samples_are_marked_approximate():
    if run(*command("multisampled_surface"), env=DRIVERS["zink"], status=None).returncode != 0:
        pytest.skip("this zink, as Mesa 25's, draws a multisampled pbuffer wrongly even without glspy")
    marks = ask("info", capture(4, *command("multisampled_surface"), env=DRIVERS["zink"]))["marks"]
    assert {mark["fidelity"] for mark in marks} == {"approximate"}
    verify(capture("all", *command("multisampled_surface"), env=DRIVERS["zink"]), DRIVERS["zink"], ["approximate"])


# Reading back takes names for a moment, and Mesa never gives a name twice, so `watchful` is compared only while idle.
@pytest.mark.parametrize("name, settings", [("watchful", {}), ("lookup_missing_names", {}),
                                            ("lookup_missing_names", {"GLSPY_CAPTURE": "3"})])
def test_what_a_program_observes_is_unchanged(name, settings):
    assert run(*command(name), env=preload(SHIM) | settings).stdout == run(*command(name)).stdout


def test_children_that_exit_leave_the_capture_and_the_summary_alone():
    done = run(*command("fork_child_exits"), env=preload(SHIM) | {"GLSPY_CAPTURE": "2-5", "GLSPY_OUT": "f.glspy"})
    assert done.stderr.count("drew 8 frames") == 1 and len(messages(done)) == 3
    assert verify("f.glspy")["frames"] == 4
    assert [path.name for path in Path().iterdir()] == ["f.glspy"]


@pytest.mark.parametrize("text", ["fork_child_draws", "fork_child_draws early", "exec_self"])
def test_later_processes_add_their_id_to_the_paths(text):
    settings = {"GLSPY_CAPTURE": "1", "GLSPY_OUT": "f.glspy", "GLSPY_LOG": "f.csv"}
    Path("f.glspy").write_text("from an earlier run")
    run(*command(text), env=preload(SHIM) | settings)
    names = sorted(re.sub(r"\d+", "PID", path.name) for path in Path().iterdir())
    assert names == ["f.PID.csv", "f.PID.glspy", "f.csv", "f.glspy"]
    for path in Path().glob("*.glspy"):
        verify(path)
    assert {log_rows(path)[0]["frame"] for path in Path().glob("*.csv")} == {"0"}


@pytest.mark.parametrize("ending", ["", " &"])
def test_a_launcher_script_is_silent_and_passed_through(ending):
    Path("start me.sh").write_text(f'#!/bin/sh\nls / >/dev/null\ncd /\n"{command("own_timer")[0]}"{ending}\n')
    Path("start me.sh").chmod(0o755)
    done = glspy("capture", "--frame", 3, "-o", "a frame.glspy", "--", "./start me.sh")
    assert len(messages(done)) == 3
    verify("a frame.glspy")


@pytest.mark.parametrize("order", [(SHIM, COUNTER), (COUNTER, SHIM)])
def test_another_preloaded_library_keeps_working(order):
    done = run(*command("own_timer"), env=preload(*order) | {"GLSPY_CAPTURE": "3", "GLSPY_OUT": "f.glspy"})
    swaps, draws = map(int, re.search(r"swap_counter: swaps (\d+), draws (\d+)", done.stderr).groups())
    assert swaps == 8 and draws >= 8  # a library below the shim also sees the timer's test
    verify("f.glspy")


@pytest.mark.parametrize("end", ["finish", "flush", "readpixels"])
def test_a_program_that_never_swaps(end):
    check_frame(f"never_swaps {end}", 4, options=["--frame-end", end])
    done = glspy("capture", "--frame", 4, "--", *command(f"never_swaps {end}"), status=2)
    assert f"try --frame-end {end}" in done.stderr


def test_the_hint_comes_while_the_program_runs():
    done = run(*command("never_swaps finish 6"), env=preload(SHIM))
    assert re.fullmatch(r"glspy: no frame ended in 5\.\d s, but glFinish was called \d+ times; "
                        r"try GLSPY_FRAME_END=finish\n", done.stderr)


def test_a_process_that_never_draws_prints_nothing():
    assert run("ls", env=preload(SHIM) | {"GLSPY_OVERRIDE": "nonsense", "GLSPY_LOG": "f.csv"}).stderr == ""
    assert not list(Path().iterdir())


def test_the_header_does_nothing_without_the_shim():
    assert run(built("probes", "own_frames"), "f.glspy").stdout == "present 0\nstarted 0\nended 0\nended again 0\n"
    assert not list(Path().iterdir())


def test_a_program_makes_its_own_frames_and_capture():
    program = built("probes", "own_frames")
    done = run(program, "f.glspy", env=preload(SHIM) | {"GLSPY_LOG": "f.csv"})
    assert done.stdout == "present 1\nstarted 1\nended 1\nended again 0\n"
    assert len(log_rows("f.csv")) == 8
    assert verify("f.glspy")["frames"] == 2
    assert numpy.array_equal(dump("f.glspy")[..., :3], shape_picture(program, frame=4))


@pytest.mark.unsanitized("its runtime is a library more")
def test_the_shim_needs_only_libc_and_exports_only_its_hooks():
    needed = re.findall(r"NEEDED +(\S+)", run("objdump", "-p", SHIM).stdout)
    assert [name for name in needed if not name.startswith("ld-")] == ["libc.so.6"]
    exported = [line.split()[-1] for line in run("nm", "-D", "--defined-only", SHIM).stdout.splitlines()]
    assert {name for name in exported if not re.match(r"e?gl[A-Z]|glspy_", name)} == {
        "dlsym", "dlopen", "sigaction", "signal", "bsd_signal", "ssignal", "sysv_signal", "__sysv_signal", "sigset",
        "_exit", "_Exit", "prctl", "syscall", "wait", "waitpid", "wait3", "wait4", "waitid", "system", "pclose",
        "poll", "__poll_chk", "ppoll", "select", "pselect", "epoll_wait", "epoll_pwait",
        "drmModePageFlip", "drmModePageFlipTarget", "drmModeAtomicCommit", "drmModeSetCrtc", "drmWaitVBlank",
        "drmHandleEvent", "gbm_surface_lock_front_buffer"}
