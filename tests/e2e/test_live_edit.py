"""Editing the shaders of a running program."""
import json
import signal
import subprocess
import time
from pathlib import Path

import numpy

from steering import DEMO, Steered, started
from support import GLSPY, ask, built, capture, dump, glspy, verify

GREEN = "uniform highp vec4 paint;\nvoid main() {\n    gl_FragColor = paint.rbga;\n}\n"


def paint(steered):
    """The green and blue that the flat program adds."""
    return steered.frame()[8, 8, 1:].tolist()


def test_a_shader_is_saved_replaced_and_reverted(steered):
    which = ["--program", steered.flat_program]
    steered.tell("edit", *which, "--save", "my shader.frag")
    assert "gl_FragColor = paint;" in Path("my shader.frag").read_text()
    Path("my shader.frag").write_bytes(b"\xef\xbb\xbf" + GREEN.replace("\n", "\r\n").encode())
    assert "other text" in steered.tell("edit", *which, "--save", "my shader.frag", status=2)["error"]
    assert paint(steered) == [0, 255]
    assert steered.tell("edit", *which, "--replace", "my shader.frag")["applied"]
    assert paint(steered) == [255, 0]
    assert [(shader["stage"], shader["source"]) for program in steered.tell("edit")["programs"]
            for shader in program["shaders"] if shader["edited"]] == [("fragment", GREEN)]
    steered.tell("edit", "--revert")
    assert paint(steered) == [0, 255] and steered.tell("ctl")["edited_programs"] == 0


def test_a_saved_shader_keeps_bytes_that_are_not_utf8(steered):
    source = GREEN.encode() + b"// caf\xe9\n"
    Path("latin.frag").write_bytes(source)
    steered.tell("edit", "--program", steered.flat_program, "--replace", "latin.frag")
    steered.tell("edit", "--program", steered.flat_program, "--save", "saved.frag")
    assert Path("saved.frag").read_bytes() == source


def test_a_shader_that_does_not_build_leaves_the_old_one_running(steered):
    which = ["--program", steered.flat_program, "--stage", "Fragment", "--replace", "shader.txt"]
    Path("shader.txt").write_text(GREEN)
    steered.tell("edit", *which)
    Path("shader.txt").write_text(GREEN.replace("paint.rbga", "pint"))
    first = steered.tell("edit", *which, status=2)["log"][0]
    assert (first["line"], first["source"].strip()) == (3, "gl_FragColor = pint;") and "pint" in first["message"]
    Path("shader.txt").write_text("varying highp vec4 absent; void main() { gl_FragColor = absent; }")
    assert "absent" in steered.tell("edit", *which, status=2)["log"][0]["message"]
    Path("shader.txt").write_text("")
    assert "empty" in steered.tell("edit", *which, status=2)["error"]
    assert paint(steered) == [255, 0]


def test_a_new_uniform_is_pointed_out_and_a_capture_stays_true(steered):
    Path("f.frag").write_text("uniform highp vec4 aaa, paint; void main() { gl_FragColor = paint.rbga + aaa; }")
    answer = steered.tell("edit", "--program", steered.flat_program, "--replace", "f.frag")
    assert "aaa" in answer["warnings"][0] and paint(steered) == [255, 0]
    steered.tell("capture", "-o", "f.glspy")
    assert ask("replay", "f.glspy", "--verify", "--tolerance", 2)["mismatched"] == 0


def test_each_save_is_applied():
    with started(built("probes", "steered")) as process:
        steered = Steered(process)

        def await_paint(wanted):
            deadline = time.monotonic() + 60
            while paint(steered) != wanted or not Path("f.frag").exists():
                assert time.monotonic() < deadline
                time.sleep(0.005)

        with subprocess.Popen([GLSPY, "edit", "--json", "--pid", str(process.pid), "--program",
                               str(steered.flat_program), "--replace", "f.frag", "--watch"],
                              stdout=subprocess.PIPE) as client:
            await_paint([0, 255])
            Path("f.frag").write_text(GREEN)
            await_paint([255, 0])
            Path("new").write_text(GREEN.replace("rbga", "rbba"))
            Path("new").rename("f.frag")
            await_paint([255, 255])
            client.send_signal(signal.SIGINT)
            assert json.load(client.stdout)["edits"][0]["applied"] and client.wait() == 0
        assert paint(steered) == [255, 255]


def test_uniforms_blocks_and_attributes_carry_over():
    with started(*DEMO, env={"GLSPY_TRIGGER": "usr1"}) as process:
        pid = ["--pid", process.pid]
        for program in ask("edit", *pid)["programs"]:
            for shader in program["shaders"]:
                Path("shader").write_text(shader["source"] + "\n// edited\n")
                ask("edit", *pid, "--program", program["program"], "--stage", shader["stage"], "--replace", "shader")
        assert "edited" in glspy("edit", *pid).stdout
        ask("capture", *pid, "-o", "edited.glspy")
    verify("edited.glspy", marks=["note"])
    plain = capture(ask("info", "edited.glspy")["first_frame"], *DEMO, options=["--exit"])
    assert numpy.array_equal(dump("edited.glspy"), dump(plain))


def test_mistakes_are_named():
    with started(*DEMO) as process:
        program = ask("edit", "--pid", process.pid)["programs"][0]["program"]
        for words, cause in [(["--save", "f.frag"], "add --program"), (["--program", 9999, "--revert"], "no such"),
                             (["--program", program, "--save", "f"], "add --stage"), (["--watch"], "--replace"),
                             (["--program", program, "--save", "f.geom"], "no geometry shader"),
                             (["--program", program, "--replace", "none.frag"], "none.frag")]:
            assert cause in glspy("edit", "--pid", process.pid, *words, status=2).stderr
