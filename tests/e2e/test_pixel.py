"""pixel, on the cases of tests/faults."""
import pytest

from faults import planted_fixture  # noqa: F401
from support import DRIVERS, ask, dump, glspy

BLACK, WHITE, BLUE = [0, 0, 0, 1], [1, 1, 1, 1], [0, 0, 1, 1]


def history(capture, case, *words):
    left, top = capture.corner(case)
    return capture.ask("pixel", left + 2, top + 5, *words)["history"]


@pytest.mark.parametrize("setup, case, result", [
    ("es2-window", "mirrored", "culled"), ("es3-target", "scissored", "scissor"), ("es2-target", "cut-out", "discard"),
    ("es3-window", "wrong-stencil", "stencil-test"), ("es3-target", "behind", "depth-test"),
    ("es2-window", "masked", "color-mask"), ("es3-window", "rasterizer-off", "rasterizer-discard"),
    ("rare", "condition-fails", "rasterizer-discard"), ("no-queries", "mirrored", "culled")])
def test_a_rejected_fragment_names_its_stage(planted, setup, case, result):
    capture = planted(setup)
    last = history(capture, case, "--draw", capture.draws[case])[-1]
    assert (last["draw"], last["result"], last["conclusive"]) == (capture.draws[case], result, True)
    assert last["before"]["color"] == last["after"]["color"]


def test_values_before_and_after(planted):
    capture = planted("es3-window")
    clear, first, second = history(capture, "covered")
    draw = capture.draws["covered"]
    assert [entry["draw"] for entry in (clear, first, second)] == [None, draw, draw + 1]
    assert (clear["kind"], clear["after"]) == ("clear", {"color": BLACK, "depth": 1, "stencil": 0})
    assert clear["before"] == {}, "a window that is cleared first is not captured"
    assert (first["before"], second["before"]) == (clear["after"], first["after"])
    assert (first["after"]["color"], second["after"]["color"]) == (WHITE, BLUE)
    assert [first["after"]["depth"], second["after"]["depth"]] == pytest.approx([0.5, 0.25], abs=1e-6)
    assert second["changed"] == ["color", "depth"]


def test_a_clear_counts_only_within_its_scissor_box_and_owns_up_to_its_mask(planted):
    entries = history(planted("es3-window"), "masked-clear")
    assert [(entry["kind"], entry["result"]) for entry in entries] == \
        [("clear", "passed"), ("draw", "passed"), ("clear", "depth-mask"), ("draw", "depth-test")]


def test_from_the_window_back_into_a_target(planted):
    capture = planted("es2-target")
    _, shown = history(capture, "covered")
    assert shown["after"]["color"] == BLUE
    source, = shown["sources"]
    assert [entry["draw"] for entry in history(capture, "covered", "--call", source["call"])] == \
        [None, capture.draws["covered"], capture.draws["covered"] + 1]


def test_a_blit_and_the_clear_of_a_texture(planted):
    capture = planted("rare")
    blit = history(capture, "texture-cleared")[-1]
    assert (blit["kind"], blit["before"]["color"], blit["after"]["color"]) == ("blit", BLACK, [0, 1, 1, 1])
    entries = history(capture, "texture-cleared", "--call", blit["sources"][0]["call"])
    assert [entry["after"]["color"] for entry in entries] == [BLACK, WHITE, [0, 1, 0, 1], [0, 1, 1, 1]]
    assert entries[2]["name"] == "glClearTexImageEXT"


def test_integer_and_depth_targets(planted):
    capture = planted("es3-window")
    assert history(capture, "integers", "--draw", capture.draws["integers"])[-1]["after"] == {"color": [1, 1, 1, 1]}
    caster = history(capture, "shadow-caster", "--draw", capture.draws["shadow-caster"])[-1]
    assert (caster["result"], caster["after"]) == ("passed", {"depth": pytest.approx(0.5, abs=1e-4)})


def test_it_ends_as_the_picture_does_counted_from_the_top(staircase):
    picture = dump(staircase)
    for x, y in (20, 0), (20, 1):
        value = ask("pixel", staircase, x, y, env=DRIVERS["bare-es3"])["value"]
        assert [round(channel * 255) for channel in value["color"][:3]] == list(picture[y, x, :3])
    assert list(picture[0, 20]) != list(picture[1, 20])


@pytest.mark.parametrize("words, message", [([64, 0], "choose X from 0 to 63"), ([3], "needs both X and Y"),
                                            ([0, 0, "--buffer", "color3"], "nothing is drawn to that buffer")])
def test_bad_questions(staircase, words, message):
    assert message in glspy("pixel", staircase, *words, status=2).stderr
