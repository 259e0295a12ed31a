"""why, on the cases of tests/faults and on the demo."""
import re

import pytest

from faults import planted_fixture  # noqa: F401
from support import BUILD, ask, capture, glspy

# Each case has its reason, and the start of the call to fix.
ONE_OF_EACH = {
    "bad-mode": ("gl-error", "glDrawArrays(mode = GL_TEXTURE_2D"),
    "depth-as-colour": ("framebuffer-incomplete", None),
    "two-vertices": ("empty", "glDrawArrays(mode = GL_TRIANGLES, first = 0, count = 2)"),
    "zero-matrix": ("degenerate", "glUniformMatrix2fv"),
    "off-to-the-left": ("clipped", "glDraw"),
    "mirrored": ("culled", "glEnable(cap = GL_CULL_FACE)"),
    "scissored": ("scissor", "glScissor(x = 63"),
    "cut-out": ("discard", "glUseProgram"),
    "wrong-stencil": ("stencil-test", "glStencilFunc(func = GL_EQUAL"),
    "behind": ("depth-test", "glDraw"),
    "masked": ("color-mask", "glColorMask(red = GL_FALSE"),
    "transparent": ("blend", "glBlendFunc(sfactor = GL_SRC_ALPHA"),
    "covered": ("overdrawn", "glDraw"),
    "unused-target": ("never-presented", "glBindFramebuffer"),
    "no-mipmaps": ("incomplete-texture", "glBindTexture"),
    "plain": ("visible", None),
}
OTHER_KINDS = {
    "not-a-number": ("degenerate", "glDraw"),
    "tiny": ("degenerate", "glDraw"),
    "too-far": ("clipped", "glDraw"),
    "no-viewport": ("clipped", "glViewport(x = 0, y = 0, width = 0"),
    "cleared-to-near": ("depth-test", "glClear(mask = GL_DEPTH_BUFFER_BIT)"),
    "red-masked": ("color-mask", "glColorMask(red = GL_FALSE, green = GL_TRUE"),
    "zero-one": ("blend", "glBlendFunc(sfactor = GL_ZERO"),
    "no-depth-written": ("overdrawn", "glDepthMask(flag = GL_FALSE)"),
    "under-three-layers": ("overdrawn", "glDraw"),
    "cleared-away": ("overdrawn", "glClear(mask = GL_COLOR_BUFFER_BIT)"),
    "unsampled-part": ("never-presented", "glDraw"),
    "target-covered": ("overdrawn", "glDraw"),
}
TWO_FAULTS = {
    "flat+outside": "degenerate", "outside+mirrored": "clipped", "mirrored+scissored": "culled",
    "scissored+cut-out": "scissor", "cut-out+stencil": "discard", "stencil+behind": "stencil-test",
    "behind+masked": "depth-test", "masked+zero-one": "color-mask", "zero-one+covered": "blend",
    "covered+unused": "overdrawn",
}
SHOWING = ["one-column-left", "black-on-black", "idle-sampler", "through-a-target", "a-frame-late", "occluder",
           "depth-first", "stencil-shape", "stencil-on-depth-fail"]
ES3_LOST = {
    "rasterizer-off": ("rasterizer-discard", "glEnable(cap = GL_RASTERIZER_DISCARD)"),
    "feedback-unused": ("rasterizer-discard", "glEnable(cap = GL_RASTERIZER_DISCARD)"),
    "shadow-unwritten": ("color-mask", "glDepthMask(flag = GL_FALSE)"),
    "no-draw-buffer": ("color-mask", "glDrawBuffers"),
    "no-coverage": ("discard", "glEnable(cap = GL_SAMPLE_ALPHA_TO_COVERAGE)"),
    "no-instances": ("empty", "glDrawElementsInstanced"),
    "masked-clear": ("depth-test", "glClear(mask = GL_DEPTH_BUFFER_BIT)"),
}
ES3_SHOWING = ["feedback", "feedback-as-before", "shadow-caster", "second-output", "integers", "resolved"]
RARE = {
    "leaked-state": ("culled", "glCullFace(mode = GL_FRONT)"),
    "nothing-emitted": ("empty", "glUseProgram"),
    "second-layer": ("visible", None),
    "stores-and-discards": ("visible", None),
    "condition-fails": ("rasterizer-discard", "glBeginConditionalRenderNV"),
    "opens-a-condition": ("visible", None),
    "query-read-back": ("color-mask", "glColorMask"),
    "pixels-read-back": ("never-presented", "glBindFramebuffer"),
    "texture-cleared": ("overdrawn", "glClearTexImageEXT"),
    "samplers-clash": ("gl-error", "glUseProgram"),
    "no-program": ("empty", "glUseProgram(program = 0)"),
    "failed-uniform": ("degenerate", "glUniformMatrix2fv"),
}
# What one frame cannot settle, or what leaves GL.
INCONCLUSIVE = {"unused-target", "a-frame-late", "feedback-as-before", "feedback-unused", "query-read-back",
                "pixels-read-back"}
STYLES = ["es2-window", "es2-target", "es3-window", "es3-target"]


def call_to_fix(answer):
    return next((call for call in answer["calls"] if call["call"] == answer.get("fix", {}).get("call")), None)


def check(capture, case, reason, fix):
    answer = capture.why(case)
    assert (answer["reason"], answer["conclusive"]) == (reason, case not in INCONCLUSIVE), answer["explanation"]
    assert call_to_fix(answer)["text"].startswith(fix) if fix else call_to_fix(answer) is None
    return answer


def in_turn(cases, setups=STYLES):
    return [(setups[i % len(setups)], case) for i, case in enumerate(cases)]


@pytest.mark.parametrize("case", ONE_OF_EACH)
@pytest.mark.parametrize("setup", STYLES)
def test_each_reason(planted, setup, case):
    check(planted(setup), case, *ONE_OF_EACH[case])


@pytest.mark.parametrize("setup, case", in_turn(OTHER_KINDS) + in_turn(ES3_LOST, STYLES[2:])
                         + [("es3-target", "rasterizer-off")] + in_turn(RARE, ["rare"])
                         + in_turn(["zero-matrix", "too-far", "mirrored", "cut-out", "behind"], ["no-queries"]))
def test_other_ways_to_be_lost(planted, setup, case):
    check(planted(setup), case, *(ONE_OF_EACH | OTHER_KINDS | ES3_LOST | RARE)[case])


@pytest.mark.parametrize("setup, case", in_turn(TWO_FAULTS))
def test_the_earlier_of_two_faults(planted, setup, case):
    answer = planted(setup).why(case)
    later = {"mirrored+scissored": ["scissor"], "scissored+cut-out": ["discard"], "cut-out+stencil": ["stencil-test"],
             "stencil+behind": ["depth-test"]}
    assert (answer["reason"], answer.get("later_reasons", [])) == (TWO_FAULTS[case], later.get(case, []))


@pytest.mark.parametrize("setup, case", in_turn(SHOWING) + in_turn(ES3_SHOWING, STYLES[2:]))
def test_what_shows_is_not_lost(planted, setup, case):
    answer = planted(setup).why(case)
    assert (answer["reason"], answer["conclusive"]) == ("visible", case not in INCONCLUSIVE), answer["explanation"]


def test_the_evidence_for_a_failed_depth_test(planted):
    capture = planted("es3-target")
    answer = capture.why("behind")
    blocker, (left, top) = capture.draws["behind"] - 1, capture.corner("behind")
    assert re.search(rf"64 fragments fail the depth test \(GL_LESS, set by call \d+\) against draw {blocker}\. .*"
                     r"its depth is 0\.5\d*, and the buffer holds 0\.25\d*\. Depth was last cleared to 1 by call",
                     answer["explanation"])
    assert (answer["fragments"], call_to_fix(answer)["draw"]) == (64, blocker)
    assert 0 <= answer["pixel"]["x"] - left < 8 and 0 <= answer["pixel"]["y"] - top < 8


def test_positions_on_a_driver_without_feedback(planted):
    assert "2 triangles beyond the far plane. One gl_Position is (-1, -1, 1.5, 1)" in \
        planted("es2-window").why("too-far")["explanation"]


def test_the_opaque_one_of_several_layers_is_blamed(planted):
    capture = planted("es3-window")
    assert call_to_fix(capture.why("under-three-layers"))["draw"] == capture.draws["under-three-layers"] + 2


def test_the_route_through_targets(planted):
    capture = planted("es3-target")
    answer = capture.why("resolved")
    assert [(stop["object"].split()[0], stop["pixels"]) for stop in answer["route"]] == \
        [("renderbuffer", 64), ("texture", 64), ("texture", 1), ("surface", 1)]
    assert answer["pixels"] == 1


def test_a_second_frame_settles_what_one_cannot(planted):
    capture = planted("es2-target", "3-4")
    for case, reason in ("a-frame-late", "visible"), ("unused-target", "never-presented"):
        answer = capture.why(case)
        assert (answer["reason"], answer["conclusive"]) == (reason, True)


def test_the_fix_can_be_tried(planted):
    capture = planted("es3-window")
    assert capture.why("behind", "--skip", capture.draws["behind"] - 1)["reason"] == "visible"


@pytest.mark.parametrize("setup", ["es3-window", "es3-target", "rare"])
def test_the_list_of_draws_that_add_nothing(planted, setup):
    capture = planted(setup)
    listed = {item["draw"]: item["reason"] for item in capture.ask("why")["draws"]}
    found = {case: listed[draw] for case, draw in capture.draws.items() if draw in listed}
    truth = {case: pair[0] for case, pair in (ONE_OF_EACH | OTHER_KINDS | ES3_LOST | RARE).items()} | TWO_FAULTS
    need_pictures = {"color-mask", "blend", "overdrawn", "never-presented", "incomplete-texture", "visible"}
    expected = {case: truth[case] for case in capture.draws if truth.get(case, "visible") not in need_pictures}
    if setup != "rare":
        expected |= {case: truth[case] for case in ("unused-target", "shadow-unwritten", "no-draw-buffer")}
        expected["covered+unused"] = "never-presented"
    else:
        expected["texture-cleared"] = "overdrawn"
    assert found == expected


def test_the_list_owns_up_to_a_driver_without_queries(planted):
    capture = planted("no-queries")
    answer = capture.ask("why")
    assert "no occlusion queries" in answer["explanation"]
    assert capture.draws["unused-target"] in [item["draw"] for item in answer["draws"]]


@pytest.mark.parametrize("words, message", [(["--draw", 7], "choose from 0 to 6"), (["--call", 0], "is not a draw"),
                                            (["--draw", 1, "--skip", 1], "--skip leaves that draw out")])
def test_bad_questions(staircase, words, message):
    assert message in glspy("why", staircase, *words, status=2).stderr


def test_the_demos_lost_knot():
    capture(3, BUILD / "glspy-demo", "--missing", options=["--exit"], path="knot.glspy")
    lost = ask("why", "knot.glspy", "--draw", 12)
    assert (lost["reason"], lost["fix"]["call"]) == ("overdrawn", 53)
