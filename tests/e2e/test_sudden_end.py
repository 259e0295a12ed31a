"""A program that Ctrl-C, SIGTERM or _exit ends loses no summary, row of the log or captured frame."""
import os
import signal
import subprocess

import pytest

from support import SHIM, ask, built, log_rows, preload, run

PROGRAM = built("probes", "ending_suddenly")
ENDINGS = [(signal.SIGINT, "got SIGINT"), (signal.SIGTERM, "got SIGTERM"), (signal.SIGHUP, "got SIGHUP"),
           (0, "called _exit"), (-1, "called quick_exit")]


def default_actions():
    """A background job inherits an ignored SIGINT, and nohup an ignored SIGHUP."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


@pytest.mark.parametrize("number, event", ENDINGS)
def test_all_is_saved_and_the_end_is_the_same(number, event):
    env = preload(SHIM) | {"ENDING": str(int(number)), "GLSPY_LOG": "f.csv", "GLSPY_CAPTURE": "2-9",
                           "GLSPY_OUT": "f.glspy"}
    done = run(PROGRAM, env=env, status=-number if number > 0 else 7, preexec_fn=default_actions)
    assert done.stderr.count("drew") == 1 and "drew 4 frames" in done.stderr
    assert [row["frame"] for row in log_rows("f.csv")] == ["0", "1", "2", "3"]
    info = ask("info", "f.glspy")
    assert info["draw_count"] == 2 and event in info["marks"][0]["reason"]


def test_run_has_its_figures():
    answer = ask("run", "--", PROGRAM, env={"ENDING": str(int(signal.SIGTERM))}, status=128 + signal.SIGTERM)
    assert answer["frames"] == 4 and answer["frame_ms"]["median"] > 0


def test_a_full_pipe_does_not_keep_the_program_alive():
    reader, writer = os.pipe()
    env = os.environ | preload(SHIM) | {"ENDING": str(int(signal.SIGTERM))}
    with subprocess.Popen([PROGRAM], env=env | {"FILL_STDERR": "1"}, stderr=writer) as process:
        try:
            assert process.wait(30) == -signal.SIGTERM
        finally:
            process.kill()
            os.close(reader)
            os.close(writer)
