"""Edits of the replay, on probes/staircase.c: draw N fills column N."""
from pathlib import Path

import numpy
import pytest

from support import ask, built, capture, dump, glspy

BLACK, GREEN = [0, 0, 0], [0, 255, 0]
OWN = [[40 * (step + 1), 30, 255] for step in range(6)]
GREEN_SHADER = "void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }"


def columns(path, *edits):
    return dump(path, *edits)[32, 4:48:8, :3].tolist()


def own_but(changes):
    return [changes.get(step, color) for step, color in enumerate(OWN)]


@pytest.mark.parametrize("edits, changes", [
    ([], {}),
    (["--skip", "1,3-4"], {1: BLACK, 3: BLACK, 4: BLACK}),
    (["--uniform", "paint=0,1,0,1", "--for", "2"], {2: GREEN}),
    (["--uniform", "paint=vec4(0, 1, 0, 1)@0", "--uniform", "z=2@5"], {0: GREEN, 5: BLACK}),
    (["--uniform", "paint=0,1,0,1"], dict.fromkeys(range(6), GREEN)),
    (["--set", "depth-func=greater@3"], {3: BLACK}),
    (["--set", "color-mask=0,0,1,0@1"], {1: [0, 0, 255]}),
    (["--set", "blend=on", "--set", "blend-func=src-alpha,zero", "--for", "4"], {4: [40, 6, 51]}),
    (["--set", "cull-face=on", "--set", "cull-face=front", "--for", "0"], {0: BLACK}),
    (["--set", "stencil-func=equal,9,255@2"], {2: BLACK}),
    (["--set", "viewport=0,0,8,64@1"], {0: OWN[1], 1: BLACK}),
    (["--set", "clear-color=0,1,0,1", "--skip", "5"], {5: GREEN}),
    (["--use-shader", "green.glsl", "--for", "1-2"], {1: GREEN, 2: GREEN}),
    (["--use-shader", "green.glsl@0-5", "--skip", "0"], dict.fromkeys(range(6), GREEN) | {0: BLACK})])
def test_an_edit_changes_its_draws_and_no_others(staircase, edits, changes):
    Path("green.glsl").write_text(GREEN_SHADER)
    before = staircase.read_bytes()
    assert columns(staircase, *edits) == own_but(changes)
    assert staircase.read_bytes() == before


def test_a_programs_new_shader_keeps_its_uniforms_and_can_get_new_ones(staircase):
    program = ask("draws", staircase)["draws"][0]["program"]
    Path("new.frag").write_text("uniform highp vec4 extra, paint; void main() { gl_FragColor = paint.bgra + extra; }")
    edit = ["--use-shader", "new.frag", "--for", f"program:{program}"]
    assert columns(staircase, *edit) == [color[::-1] for color in OWN]
    assert "extra" in ask("dump", staircase, "-o", "a.png", *edit)["edits"][0]["note"]
    assert columns(staircase, *edit, "--uniform", "extra=0,1,0,0")[0] == [255, 255, 40]


@pytest.mark.parametrize("edits, cause", [
    (["--skip", "7"], "no draw 7"),
    (["--skip", "program:99"], "reaches nothing"),
    (["--uniform", "pain=1"], "active uniform 'pain'"),
    (["--uniform", "paint=1,2"], "takes 4 numbers"),
    (["--uniform", "z=0,5"], "takes 1 number"),
    (["--set", "depth=off"], "unknown state"),
    (["--set", "depth-func=blend"], "refuses"),
    (["--set", "viewport=1,2"], "takes 4 values"),
    (["--use-shader", "bad.frag"], "whose shader"),
    (["--use-shader", "none.frag@0"], "none.frag"),
    (["--use-shader", "bad.frag@0"], "gl_FragColor = nothing"),
    (["--for", "1"], "there is none")])
def test_an_edit_that_cannot_be_made_is_refused(staircase, edits, cause):
    Path("bad.frag").write_text("void main() {\ngl_FragColor = nothing;\n}")
    assert cause in glspy("dump", staircase, "-o", "a.png", *edits, status=2).stderr
    assert not Path("a.png").exists()


@pytest.mark.parametrize("name", ["blend_indexed", "viewport_arrays", "es2_state_once"])
def test_state_is_put_back_after_its_draw(name):
    path = capture(3, built("scenes", name))
    states = ["blend=off", "blend-func=zero,one", "blend-equation=max", "viewport=1,2,3,4", "scissor=1,1,1,1",
              "scissor-test=on", "color-mask=0,0,0,0", "depth-range=0.2,0.3", "stencil-op=zero,zero,zero"]
    edits = [word for state in states for word in ("--set", state)]
    assert numpy.array_equal(dump(path, "--skip", 0, "--for", 0, *edits), dump(path, "--skip", 0))
