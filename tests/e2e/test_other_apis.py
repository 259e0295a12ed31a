"""Desktop OpenGL and ES 1.x, through GLX and EGL. probes/other_apis.c fails if it meets an error or state of ours."""
import signal

import numpy
import pytest

from steering import started, until, viewing
from support import SHIM, ask, built, glspy, log_rows, messages, preload, run

PROGRAM = built("probes", "other_apis")
REFUSAL = "a capture needs OpenGL ES 2.0 or later"
KINDS = [f"{system} {api}" for system in ("egl", "glx") for api in ("compatibility", "core", "es1")]
CLEAR = (0, 0, 32)


@pytest.fixture(params=KINDS)
def program(request, monkeypatch):
    if request.param.startswith("glx"):
        monkeypatch.setenv("DISPLAY", request.getfixturevalue("x11")["DISPLAY"])
    return [PROGRAM, *request.param.split()]


def picture(*command, **variables):
    done = run(*command, env=preload(SHIM) | variables if variables else None)
    return numpy.fromfile("picture.rgba", numpy.uint8).reshape(64, 64, 4)[..., :3].astype(int), messages(done)


def test_frames_are_timed_and_counted(program):
    own, _ = picture(*program, 12)
    ours, said = picture(*program, 12, GLSPY_LOG="f.csv")
    assert numpy.array_equal(ours, own) and (own[:, 32:] == (0, 255, 32)).all()
    assert ("OpenGL ES 1.1" if "es1" in program else "desktop OpenGL") in said[0]
    rows = log_rows("f.csv")
    assert len(rows) == 12
    primitives = 7 if "compatibility" in program else 8
    assert {(int(row["draws"]), int(row["primitives"])) for row in rows} == {(4, primitives)}
    assert {int(row["upload_bytes"]) for row in rows[1:]} == {8}
    # Through GLX, ES 1.x has neither timer queries nor fences.
    assert any(row["gpu_ms"] for row in rows) or program[1:] == ["glx", "es1"]


def test_overrides_change_the_picture(program):
    own, _ = picture(*program, 1)

    def under(name):
        pixels, said = picture(*program, 2, GLSPY_OVERRIDE=name)
        missed = [line for line in said if "did not reach" in line]
        assert bool(missed) == (name == "one-primitive" and "compatibility" in program), name
        return pixels

    assert (under("no-draws") == CLEAR).all()
    assert (under("null-viewport") == CLEAR).all()
    assert (under("null-fs") == (255, 0, 255)).all()
    tiny = under("tex2x2")
    assert numpy.array_equal(tiny[:, 32:], own[:, 32:])
    assert tiny[8, 8, 0] > 200 > 50 > tiny[8, 8, 1] and numpy.array_equal(tiny[:32, :32], tiny[32:, :32])
    assert set(under("no-filter")[:, :32, 0].flat) == {64, 192}
    assert (under("no-blend")[:, 32:] == (0, 255, 0)).all()
    assert 0.4 < (under("one-primitive")[:, :32] == CLEAR).all(axis=2).mean() < 0.6


def test_an_override_says_that_a_list_defeats_it():
    command = PROGRAM, "egl", "compatibility", 3, "binding-list"
    _, said = picture(*command, GLSPY_OVERRIDE="tex2x2")
    assert any("tex2x2 did not reach 3 " in line and "display lists" in line for line in said)
    assert (picture(*command, GLSPY_OVERRIDE="no-draws")[0] == CLEAR).all()


def test_the_hud_shows_only_in_the_window(program):
    own, _ = picture(*program, 3)
    ours, said = picture(*program, 3, GLSPY_HUD="1")
    assert numpy.array_equal(ours, own) and not any("no HUD" in line for line in said)
    if "glx" in program:
        shown = numpy.fromfile("window.bgra", numpy.uint8).reshape(64, 64, 4)[::-1, :, 2::-1]
        assert (shown != own).any(axis=2).mean() > 0.9


def test_a_running_program_is_previewed_and_paused_but_not_captured(program):
    with started(*program, "0", env={"GLSPY_TRIGGER": "SIGUSR1"}) as process:
        assert REFUSAL in process.stderr.readline()
        process.send_signal(signal.SIGUSR1)
        assert REFUSAL in process.stderr.readline()
        for options in (), ("--when-slower-than", 1):
            assert REFUSAL in glspy("capture", "--pid", process.pid, *options, status=2).stderr
        with viewing() as viewer:
            assert viewer.fetch(f"api/programs/{process.pid}/preview").status == 200
        assert ask("ctl", "--pid", process.pid, "--pause")["paused"]


@pytest.mark.parametrize("program", ["egl compatibility", "glx core", "egl es1"], indirect=True)
def test_a_diagnosis_leaves_a_running_program_as_it_was(program):
    with started(*program, "0") as process:
        answer = ask("diagnose", "--pid", process.pid, "--seconds", 2)
        assert answer["calls_per_frame"] > 10
        # Only the list that moves the matrix cannot be repeated.
        assert all(experiment["unreached_draws"] == ("compatibility" in program)
                   for experiment in answer["experiments"] if experiment["name"] == "null-viewport")


def test_a_switched_override_reaches_a_framebuffer_of_direct_state_access():
    with started(PROGRAM, "egl", "core", "0", "offscreen") as process:
        first = ask("ctl", "--pid", process.pid, "--override", "null-fs")["frame"]
        state = until(lambda: (now := ask("ctl", "--pid", process.pid))["frame"] > first + 10 and now)
        assert state["draws_left_alone"] == 0


@pytest.mark.parametrize("options", [["--frame", 0],
                                     ["--frame", 100000], ["--after", 1000], ["--when-slower-than", 1000]])
def test_a_capture_fails_at_once(options, tmp_path):
    done = glspy("capture", *options, "-o", "f.glspy", "--", PROGRAM, "egl", "core", 0, status=2, timeout=30)
    assert sum(REFUSAL in line for line in messages(done)) == 1
    assert not list(tmp_path.iterdir())


def test_an_es_plug_in_keeps_its_own_function_of_a_desktop_name():
    command = built("probes", "own_desktop_function"), built("layers", "clear_depth_on_es.so")
    assert run(*command, env=preload(SHIM)).stdout == run(*command).stdout == "the plug-in's glClearDepth(0.5)\n"
