"""The overlays of dump, on the cases of tests/faults."""
import numpy
import pytest

from faults import planted_fixture  # noqa: F401
from support import ask, glspy, read_picture


def overlay(capture, name, *place):
    """For each meaning in the legend, where the PNG has its colour."""
    answer = ask("dump", capture.path, "--overlay", name, *place, "-o", "marked.png", env=capture.env)
    description = answer["pictures"][0]["overlay"]
    picture = read_picture("marked.png")[..., :3]
    marks = {line["meaning"]: (picture == list(bytes.fromhex(line["color"][1:]))).all(axis=2)
             for line in description["legend"]}
    assert [line["pixels"] for line in description["legend"]] == [mark.sum() for mark in marks.values()]
    assert answer["warnings"] == [] and not description["approximate"]
    return marks


def tile(capture, case, columns=slice(8)):
    left, top = capture.corner(case)
    mask = numpy.zeros((64, 64), bool)
    mask[top:top + 8, left:left + 8][:, columns] = True
    return mask


@pytest.mark.parametrize("setup, name, case, meaning", [
    ("es2-window", "highlight", "plain", "drawn"),
    ("es3-target", "highlight", "mirrored", "covered, but stopped"),
    ("es3-window", "highlight", "cut-out", "covered, but stopped"),
    ("es3-window", "highlight", "integers", "drawn"),
    ("es3-window", "highlight", "shadow-caster", "drawn"),
    ("es3-window", "highlight", "bad-mode", None),
    ("es2-target", "changed", "plain", "changed"),
    ("es3-window", "changed", "black-on-black", None),
    ("no-queries", "depth-test", "behind", "fails"),
    ("es3-window", "depth-test", "masked", "passes"),
    ("es3-window", "depth-test", "stencil+behind", None),
    ("es3-target", "stencil-test", "wrong-stencil", "fails"),
    ("es2-window", "stencil-test", "behind", "passes")])
def test_a_tile_is_marked(planted, setup, name, case, meaning):
    capture = planted(setup)
    for each, mark in overlay(capture, name, "--draw", capture.draws[case]).items():
        assert (mark == (tile(capture, case) & (each == meaning))).all(), each


def test_changed_looks_at_the_chosen_buffer(planted):
    capture = planted("es3-window")
    marks = overlay(capture, "changed", "--draw", capture.draws["occluder"], "--buffer", "depth")
    assert (marks["changed"] == tile(capture, "occluder")).all()


@pytest.mark.parametrize("setup", ["es3-target", "es2-window"])
def test_the_wireframe_of_a_culled_quad_has_its_outline_and_diagonal(planted, setup):
    capture = planted(setup)
    edges = overlay(capture, "wireframe", "--draw", capture.draws["mirrored"])["edges"]
    left, top = capture.corner("mirrored")
    # The edges lie between pixels, so either neighbour may get them.
    rows, columns = numpy.nonzero(edges)
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == pytest.approx(
        [top - 0.5, top + 7.5, left - 0.5, left + 7.5], abs=0.5)
    quad = edges[rows.min():rows.max() + 1, columns.min():columns.max() + 1]
    assert quad[[0, -1], 1:-1].all() and quad[1:-1, [0, -1]].all()
    assert 6 <= quad[1:-1, 1:-1].sum() <= 12


@pytest.mark.parametrize("setup", ["es3-target", "es2-window"])
def test_overdraw_counts_what_passes(planted, setup):
    capture = planted(setup)
    marks = overlay(capture, "overdraw", "--draw", capture.draws["covered"])
    assert (marks["4 fragments"] == tile(capture, "under-three-layers")).all()
    assert (marks["2 fragments"] == tile(capture, "covered") | tile(capture, "no-depth-written")).all()
    assert marks["1 fragment"][tile(capture, "behind")].all()
    for case in "mirrored", "cut-out", "wrong-stencil", "cleared-to-near":
        assert not marks["1 fragment"][tile(capture, case)].any(), case


@pytest.mark.parametrize("words, message", [(["sparkle", "--draw", 0], "unknown overlay"),
                                            (["highlight"], "add --draw"),
                                            (["wireframe", "--call", 0], "is not one")])
def test_bad_requests(staircase, words, message):
    assert message in glspy("dump", staircase, "-o", "marked.png", "--overlay", *words, status=2).stderr
