"""state and shader."""
import json
from pathlib import Path

import pytest

from support import DRIVERS, ask, built, capture, glspy

BEFORE = "before the capture"


@pytest.fixture(scope="module")
def annotated(headless, tmp_path_factory):
    return capture(3, built("probes", "annotated"), path=tmp_path_factory.mktemp("captures") / "annotated.glspy")


def values(answer):
    return {(stage["stage"], value.get("group"), value["name"]): value
            for stage in answer["stages"] for value in stage["values"]}


def state(path, *options):
    """Each value by its name, with the function that set it or else its origin."""
    calls = ask("calls", path)["calls"]
    return {name: (value["value"], calls[value["set_by"]]["name"] if value.get("set_by") is not None
                   else value.get("origin")) for (_, _, name), value in values(ask("state", path, *options)).items()}


def test_each_value_names_the_call_that_set_it(annotated):
    found = state(annotated, "--draw", 1)
    assert found["GL_BLEND"] == (True, "glEnable")
    assert found["GL_BLEND_SRC_ALPHA"] == ("GL_SRC_ALPHA", "glBlendFunc")
    assert found["GL_VIEWPORT"] == ([0, 0, 32, 32], "glViewport")
    assert found["GL_DEPTH_FUNC"] == ("GL_GEQUAL", BEFORE)
    assert found["GL_DRAW_FRAMEBUFFER_BINDING"] == (700, "glBindFramebuffer")
    assert found["texture"] == (900, BEFORE)
    found = state(annotated, "--draw", 3)
    assert (found["GL_STENCIL_BACK_REF"], found["GL_STENCIL_REF"]) == ((5, "glStencilFuncSeparate"), (0, BEFORE))
    assert found["GL_CULL_FACE_MODE"] == ("GL_BACK", BEFORE), "a call that failed set nothing"
    assert found["GL_TEXTURE_MIN_FILTER"][0] == "GL_NEAREST_MIPMAP_LINEAR", "the sampler's, not the texture's"
    assert "no level 1" in found["incomplete"][0]


def test_uniforms_and_blocks_are_decoded(annotated):
    found = {name: (value["type"], value["value"], value["origin"])
             for (_, _, name), value in values(ask("state", annotated, 1)).items() if "type" in value}
    assert found == {
        "lamps[0].color": ("vec3", [0, 0, 0], BEFORE), "lamps[0].lit": ("bool", False, BEFORE),
        "lamps[1].color": ("vec3", [0.1, 0.5, 3], "call"), "lamps[1].lit": ("bool", True, "call"),
        "skew": ("mat2x3", [1, 2, 3, 4, 5, 6.5], BEFORE), "count": ("uint", 1, "call"),
        "grass": ("sampler2D", 3, BEFORE),
        "time": ("float", 0.75, "call"), "turn": ("mat2", [1, 3, 2, 4], BEFORE),
        "cells[0]": ("ivec2", [5, -6], BEFORE), "cells[1]": ("ivec2", [7, 8], BEFORE)}


def test_a_dispatch_is_shown_with_what_it_reads(annotated):
    call = ask("calls", annotated, "--name", "glDispatchCompute")["calls"][0]["call"]
    key = ("blocks", "storage block Totals", "runs")
    before, after = (values(ask("state", annotated, "--call", each))[key] for each in (call, call + 1))
    assert (before["value"], after["value"], after["perhaps_by"]) == (6, 8, call)


def test_only_what_differs(annotated):
    def differences(*options):
        return {name: value.get("was") for (_, _, name), value in values(ask("state", annotated, *options)).items()}

    assert differences("--draw", 1, "--diff", "previous") == {
        "count": "0", "GL_BLEND": "false"}
    assert differences("--draw", 0, "--diff", 1) == {"count": "1", "GL_BLEND": "true"}
    assert differences("--draw", 1, "--diff", 1) == {}
    assert list(differences("--draw", 1, "--diff", "default", "--stage", "depth")) == ["GL_DEPTH_FUNC"]
    assert "no draw comes before" in glspy("state", annotated, 0, "--diff", "previous", status=2).stderr


def test_an_edited_value_is_not_blamed_on_a_call(annotated):
    found = state(annotated, "--draw", 1, "--uniform", "count=0", "--for", 1)
    assert (found["count"], found["GL_BLEND"]) == ((0, "edit"), (True, "glEnable"))


def test_the_text_has_the_error_and_keeps_labels_as_text(annotated):
    text = glspy("state", annotated, "--draw", 2).stdout
    assert text.splitlines()[0].endswith("raised GL_INVALID_VALUE")
    assert r'texture 900 "grass\x1b[31m", 8x8' in text and "\033" not in text


@pytest.mark.parametrize("scene, driver", [("es2_state_calls", "es2"), ("es2_uniforms", "es2"),
                                           ("blend_indexed", "llvmpipe"), ("vertex_bindings", "llvmpipe"),
                                           ("sampler_calls", "llvmpipe")])
def test_the_driver_agrees_with_each_blame(scene, driver):
    """A value that the driver gives otherwise after a call is that call's, and that call is not redundant."""
    path = capture(3, built("scenes", scene), env=DRIVERS[driver])
    count = min(ask("info", path)["call_count"], 120)
    script = "lint\n" + "".join(f"state --call {call}\n" for call in range(count))
    _, lint, *states = json.loads(glspy("step", "--json", path, input=script, env=DRIVERS[driver]).stdout)["steps"]
    redundant = {call for each in lint["findings"] if each["rule"] == "redundant-state" for call in each["calls"]}
    blamed = 0
    for before, after in zip(map(values, states), states[1:]):
        changed = [value for key, value in values(after).items()
                   if key in before and "origin" in value and value["value"] != before[key]["value"]]
        assert not (changed and after["call"] in redundant)
        # A bind or a deletion brings into view what other calls have set.
        if not after["name"].startswith(("glBind", "glUse", "glDelete")):
            assert [value["set_by"] for value in changed] == [after["call"]] * len(changed), after["text"]
            blamed += len(changed)
    assert blamed >= 3


def test_shader_gives_the_sources(annotated):
    shaders = ask("shader", annotated, "--draw", 0)["shaders"]
    assert [(each["stage"], each["label"]) for each in shaders] == [("vertex", "lit"), ("fragment", "lit")]
    assert "uniform Lamp lamps[2];" in shaders[1]["source"]
    glspy("shader", annotated, 0, "--stage", "fragment", "-o", "lit.frag")
    assert Path("lit.frag").read_text() == shaders[1]["source"]
    assert "   9  \tvec3 light" in glspy("shader", annotated, 0).stdout
    assert "there is no geometry shader" in glspy("shader", annotated, 0, "--stage", "geometry", status=2).stderr
