"""State that GL's queries do not give back survives a capture, an edit, an experiment and a step back."""
import json

import numpy
import pytest

from support import ask, built, capture, dump, glspy, read_picture


@pytest.fixture(scope="module")
def stencil(headless, tmp_path_factory):
    return capture(3, built("scenes", "es2_stencil_values"), path=tmp_path_factory.mktemp("captures") / "a.glspy")


@pytest.fixture(scope="module")
def hidden(headless, tmp_path_factory):
    return capture(3, built("probes", "hidden_state"), path=tmp_path_factory.mktemp("captures") / "b.glspy")


def values(answer):
    return {(value.get("group"), value["name"]): value["value"]
            for stage in answer["stages"] for value in stage["values"]}


def step(path, *script):
    return json.loads(glspy("step", "--json", path, input="\n".join(script)).stdout)


def test_stencil_state_is_captured_as_it_was_set(stencil):
    found = values(ask("state", stencil, "--draw", 0))
    names = ["REF", "VALUE_MASK", "WRITEMASK", "BACK_REF", "BACK_VALUE_MASK", "BACK_WRITEMASK", "CLEAR_VALUE"]
    assert [found[None, f"GL_STENCIL_{name}"] for name in names] == [0x23, 0x70, 0x70, 0x70, 0xf0, 0x2f, 0x1a5]


def test_a_border_colour_keeps_its_type_and_an_indexed_binding_leaves_the_general_one(hidden):
    found = values(ask("state", hidden, "--call", 0))
    assert found["unit 0, GL_TEXTURE_2D", "GL_TEXTURE_BORDER_COLOR"] == [1, 0.5, 0.25, 0]
    assert found["unit 1, GL_TEXTURE_2D", "GL_TEXTURE_BORDER_COLOR"] == [-1, 2, -3, 4]
    assert not found[None, "GL_UNIFORM_BUFFER_BINDING"]


@pytest.mark.parametrize("draw", [0, 1], ids=["without stencil bits", "with them"])
def test_an_edit_puts_the_stencil_state_back(stencil, draw):
    edits = ["--set", "stencil-func=never,1,1", "--set", "stencil-mask=1", "--for", draw]
    assert numpy.array_equal(dump(stencil, "--skip", draw, *edits), dump(stencil, "--skip", draw))


def test_a_pixels_history_leaves_the_later_draws_as_they_are(stencil):
    """The history tries each draw that covers the pixel with the stencil masked, and then goes on."""
    first, second = [entry for entry in ask("pixel", stencil, 22, 40)["history"] if entry["kind"] == "draw"][:2]
    assert (first["result"], first["before"]["stencil"], first["after"]["stencil"]) == ("passed", 0x20, 0x20 ^ 0x70)
    assert second["result"] == "stencil-test"


def test_a_step_back_restores_it_without_starting_again(hidden):
    answer = step(hidden, "buffer stencil", "goto 11", "dump 11.png", "goto 10", "dump 10.png",
                  "goto 5", "dump back.png", "state")
    assert answer["starts"] == 2
    assert values(answer["steps"][-1]) == values(ask("state", hidden, "--draw", 5))
    step(hidden, "buffer stencil", "goto 5", "dump forward.png")
    assert numpy.array_equal(read_picture("back.png"), read_picture("forward.png"))
