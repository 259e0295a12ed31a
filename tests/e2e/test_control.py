"""Steering a program while it runs."""
import contextlib
import os
import pty
import select
import signal
import socket
import statistics
import subprocess
import time
from pathlib import Path

import pytest

from steering import DEMO, Steered, started
from support import GLSPY, ask, built, dump, glspy, log_rows, run, verify


def test_each_override_goes_on_and_off_again(steered):
    for names, signs in [("no-clear", {"stale clear"}), ("no-draws", {"no blue"}), ("null-viewport", {"no blue"}),
                         ("one-primitive", {"half blue"}), ("no-blend", {"unblended"}), ("no-filter", {"hard ramp"}),
                         ("no-uploads", {"stale upload"}), ("null-fs", {"magenta ramp"}), ("tex2x2", {"coloured ramp"}),
                         ("no-blend,no-filter,no-uploads", {"unblended", "hard ramp", "stale upload"})]:
        assert steered.tell("ctl", "--override", names)["overrides"] == names.split(",")
        while (steered.number + 1) % 200 == 0:  # black is the same blended or not
            steered.frame()
        assert steered.signs() == signs, names
        assert steered.tell("ctl", "--override", "none")["overrides"] == []
        assert steered.signs() <= ({"unblended"} if steered.number % 200 == 0 else set()), names


def test_an_override_is_narrowed_to_draws_or_a_program(steered):
    steered.tell("ctl", "--override", "null-fs", "--draws", 1)
    picture = steered.frame()
    assert (picture[:32, 32:] == (255, 0, 255)).all() and (picture[32:, :32] == steered.number % 200).all()
    steered.tell("ctl", "--override", "no-draws", "--program", steered.flat_program)
    picture = steered.frame()
    assert (picture[:32, :32, 2] == 0).all() and picture[0, -1, 1] == 255


def test_no_vsync_frees_the_frame_rate_and_gives_it_back(wayland):
    def frame_ms():
        frames = ask("watch", "--pid", process.pid, "--frames", 12)["frames"]
        return statistics.median(frame["frame_ms"] for frame in frames)

    with started("weston-simple-egl", env=wayland) as process:
        paced = frame_ms()
        ask("ctl", "--pid", process.pid, "--override", "no-vsync")
        free = frame_ms()
        ask("ctl", "--pid", process.pid, "--override", "none")
        assert free < paced / 2 and free < frame_ms() / 2


@pytest.mark.threaded
def test_pause_step_capture_and_resume():
    with started(*DEMO, env={"GLSPY_LOG": "f.csv"}) as process:
        frame = ask("ctl", "--pid", process.pid, "--pause")["frame"]
        time.sleep(1)
        [listed] = [program for program in ask("ps")["programs"] if program["pid"] == process.pid]
        assert (listed["frame"], listed["paused"]) == (frame, True) and "glspy-demo --size" in listed["command"]
        assert ask("ctl", "--pid", process.pid, "--step")["frame"] == frame + 1
        assert ask("capture", "--pid", process.pid, "-o", "f.glspy")["files"] == [str(Path("f.glspy").resolve())]
        assert ask("info", "f.glspy")["first_frame"] == frame + 1
        verify("f.glspy")
        assert ask("ctl", "--pid", process.pid)["frame"] == frame + 2
        assert not ask("ctl", "--pid", process.pid, "--resume")["paused"]
        assert ask("watch", "--pid", process.pid, "--frames", 3)["frames"][-1]["frame"] > frame + 2
    assert float(log_rows("f.csv")[frame]["frame_ms"]) < 1000


def test_captures_in_a_row_hold_the_programs_pixels(steered):
    for _ in range(3):
        steered.tell("capture", "-o", "f.glspy")
        frame = ask("info", "f.glspy")["first_frame"]
        assert dump("f.glspy")[0, -1].tolist() == [frame % 200, 0, 0, 255]


def test_a_program_that_has_stopped_drawing_gives_a_message_and_ignores_what_was_given_up():
    with started(built("probes", "steered")) as process:
        steered = Steered(process)
        assert "finished no frame in 0.2 s" in glspy("ctl", "--pid", process.pid, "--pause", "--timeout", "0.2 s",
                                                     status=2).stderr
        assert [program["drawing"] for program in ask("ps")["programs"] if program["pid"] == process.pid] == [False]
        assert not steered.tell("ctl")["paused"]


def test_clients_that_hang_vanish_or_talk_nonsense_do_no_harm(monkeypatch):
    monkeypatch.delenv("GLSPY_RUNTIME_DIR")  # so that the usual folder is tested too
    with started(*DEMO) as process, contextlib.ExitStack() as clients:
        path = Path(f"/tmp/glspy-{os.geteuid()}/{process.pid}.sock")
        assert path.parent.stat().st_mode & 0o077 == 0
        watcher = clients.enter_context(subprocess.Popen([GLSPY, "watch", "--pid", str(process.pid)],
                                                         stdout=subprocess.PIPE))
        clients.callback(watcher.kill)
        assert watcher.stdout.readline().startswith(b"frame ")
        watcher.send_signal(signal.SIGSTOP)
        for nonsense in [b""] * 20 + [b"x", os.urandom(4136), bytes(4136), b"\xff" * 100000]:
            client = clients.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET))
            client.connect(str(path))
            if nonsense:
                client.send(nonsense)
                assert b"did not understand" in client.recv(4096)
        first, *_, last = ask("watch", "--pid", process.pid, "--frames", 5)["frames"]
        assert last["frame"] == first["frame"] + 4


def test_watch_draws_graphs_and_leaves_the_terminal_as_it_was():
    ours, theirs = pty.openpty()
    with started(*DEMO) as process, subprocess.Popen([GLSPY, "watch", "--pid", str(process.pid)],
                                                     stdout=theirs) as watcher:
        shown = b""
        while b"Ctrl-C stops" not in shown:
            shown += os.read(ours, 1 << 16)
        watcher.send_signal(signal.SIGINT)
        while not shown.endswith(b"\033[?1049l") and select.select([ours], [], [], 30)[0]:
            shown += os.read(ours, 1 << 16)
        assert watcher.wait(30) == 0 and shown.endswith(b"\033[?25h\033[?1049l")
    assert "█".encode() in shown and b"33 draws" in shown


def test_capture_after_a_time():
    glspy("capture", "--after", 0.5, "--exit", "--log", "f.csv", "-o", "f.glspy", "--", *DEMO)
    times = [float(row["frame_ms"]) for row in log_rows("f.csv")[:ask("info", "f.glspy")["first_frame"]]]
    assert sum(times[:-1]) < 500 < sum(times) + 50


def test_a_signal_captures_a_numbered_file_each_time():
    with started(*DEMO, env={"GLSPY_TRIGGER": " usr1", "GLSPY_OUT": "f.glspy"}) as process:
        for _ in range(2):
            process.send_signal(signal.SIGUSR1)
            assert "captured frame" in process.stderr.readline()
    paths = list(Path().iterdir())
    assert len(paths) == 2
    for path in paths:
        assert path.name == f"f.{ask('info', path)['first_frame']}.glspy"
        verify(path)


def test_a_key_captures_once_while_it_is_held(x11):
    with started(*DEMO, env=x11 | {"GLSPY_TRIGGER": "f12"}) as process:
        run("xdotool", "keydown", "F12", env=x11)
        assert "captured frame" in process.stderr.readline()
        ask("watch", "--pid", process.pid, "--frames", 5)
        run("xdotool", "keyup", "F12", env=x11)
    assert len(list(Path().glob("glspy-demo-*.glspy"))) == 1


def test_a_budget_sets_the_exit_status():
    command = ["--frames", 5, "--", *DEMO]
    assert ask("run", "--budget", "P95=60000ms, gpu.median=60000", *command)["budget_met"]
    answer = ask("run", "--budget", "p95=60000,cpu.p50=0.0001", *command, status=1)
    assert [(limit["limit"], limit["met"]) for limit in answer["budget"]] == [("frame.p95", True),
                                                                              ("cpu.median", False)]
