"""What a program keeps from frame to frame is as it would be without glspy, after a diagnosis and after overrides."""
import contextlib
import os
import subprocess
from pathlib import Path

import pytest

from support import DRIVERS, GLSPY, SHIM, ask, built, glspy, preload, run

PROGRAM = built("probes", "lasting_state")


def state_of(output):
    return dict(line.split() for line in output.splitlines())


@contextlib.contextmanager
def compared(env=None):
    """Yields the program's id, and a set that afterwards names each kind of state that differs from a plain run's."""
    env, differing = env or {}, set()
    with subprocess.Popen([PROGRAM], env=os.environ | preload(SHIM) | env, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as process:
        try:
            while "draws on" not in (line := process.stderr.readline()):
                assert line
            yield process.pid, differing
            Path("stop").touch()
            output, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 0, errors
    Path("stop").unlink()
    state = state_of(output)
    plain = state_of(run(PROGRAM, env=env | {"FRAMES": state["frames"]}).stdout)
    differing |= {kind for kind in plain if state[kind] != plain[kind]}


def let_draw(pid, frames=8):
    return ask("watch", "--pid", pid, "--frames", frames)["frames"]


@pytest.mark.parametrize("driver", ["llvmpipe", "zink"])
def test_a_diagnosis_changes_nothing(driver):
    with compared(DRIVERS[driver] | {"PICTURE": "kept"}) as (pid, differing):
        answer = ask("diagnose", "--pid", pid, "--seconds", 5)
    assert {"null-viewport", "no-geometry"} <= {item["name"] for item in answer["experiments"]}
    assert differing == set()
    assert driver == "zink" or answer["bound"] in ("fragment", "inconclusive")


def test_a_client_that_dies_in_mid_block_leaves_nothing_behind():
    with compared() as (pid, differing):
        with subprocess.Popen([GLSPY, "diagnose", "--pid", str(pid)]) as client:
            with pytest.raises(subprocess.TimeoutExpired):
                client.wait(1.5)
            client.kill()
        assert ask("diagnose", "--pid", pid, "--seconds", 2)["frame_ms"] > 0
    assert differing == set()


@pytest.mark.parametrize("overrides", ["null-fs,no-blend,no-clear", "no-draws", "tex2x2,one-primitive"])
def test_switching_overrides_off_brings_the_program_back(overrides):
    with compared() as (pid, differing):
        assert "reads back" in glspy("ctl", "--pid", pid, "--override", overrides).stderr
        let_draw(pid, 16)
        assert ask("ctl", "--pid", pid)["draws_left_alone"] > 0
        ask("ctl", "--pid", pid, "--override", "none")
        let_draw(pid)
    # The overrides did reach the picture, and so what the program read of it.
    assert differing == {"read-back"}


def test_skipped_uploads_are_made_up_for():
    with compared() as (pid, differing):
        ask("ctl", "--pid", pid, "--override", "no-uploads")
        let_draw(pid, 16)
        ask("ctl", "--pid", pid, "--override", "none")
        let_draw(pid)
    assert differing == set()


def test_the_comparison_sees_an_override_that_is_forced_on_every_draw():
    with compared() as (pid, differing):
        ask("ctl", "--pid", pid, "--override", "no-draws", "--draws", "0-1000")
        let_draw(pid)
        ask("ctl", "--pid", pid, "--override", "none")
        let_draw(pid)
    assert differing >= {"atlas", "simulation", "blitted", "copied", "rare", "other-context", "query", "image",
                         "feedback", "storage", "counter"}


def test_a_diagnosis_measures_the_program_with_its_override():
    command = ["--", built("workloads", "planted"), "fragment", 1000000]
    plain = ask("diagnose", "--seconds", 2, *command)
    overridden = ask("diagnose", "--seconds", 2, "--override", "null-fs", *command)
    assert overridden["frame_ms"] < plain["frame_ms"] / 2 and "overrides" in overridden["warnings"][-1]
