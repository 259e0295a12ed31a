"""mesh, on the draws of probes/known_meshes.c."""
import csv
from pathlib import Path

import numpy
import pytest

from support import DRIVERS, ask, built, capture, glspy

INDEXED, INSTANCED, RESTARTED, INDIRECT, OVERRUN, FAILED, GEOMETRY, CLIENT = range(8)
POSITIONS = [[0, 0], [1, 0], [0, 1], [1, 1], [-1, 0.5]]


@pytest.fixture(scope="module")
def meshes(headless, tmp_path_factory):
    return capture(3, built("probes", "known_meshes"), path=tmp_path_factory.mktemp("captures") / "meshes.glspy")


def column(answer, side, name):
    index = [item["name"] for item in answer[side]].index(name)
    return [row[side][index] for row in answer["rows"] if "restart" not in row]


def placed(vertex, lift=0):
    x, y = POSITIONS[vertex]
    return [x + y / 2, y + lift, 0, 2]


def obj_lines(kind):
    return [[float(word) for word in line.split()[1:]] for line in Path("mesh.obj").read_text().splitlines()
            if line.startswith(kind + " ")]


@pytest.mark.parametrize("driver", ["llvmpipe", "zink"])
@pytest.mark.parametrize("draw, vertices, lifts, primitives", [
    (INDEXED, [2, 1, 3], [0] * 3, 1),
    (INSTANCED, [1, 2, 3] * 2, [0] * 3 + [-1] * 3, 2),
    (RESTARTED, [0, 1, 2, 3, 4, 0, 1], [0] * 7, 3),
    (INDIRECT, [2, 3, 4], [0] * 3, 1),
    (CLIENT, [3, 4], [0.25] * 2, 1)])
def test_each_vertex_before_and_after_the_vertex_stage(meshes, driver, draw, vertices, lifts, primitives):
    answer = ask("mesh", meshes, "--draw", draw, env=DRIVERS[driver])
    assert (answer["primitives"], answer["notes"], answer["warnings"]) == (primitives, [], [])
    assert column(answer, "inputs", "pos") == [POSITIONS[vertex] for vertex in vertices]
    assert column(answer, "inputs", "lift") == [[lift] for lift in lifts]
    assert column(answer, "outputs", "gl_Position") == list(map(placed, vertices, lifts))
    assert column(answer, "outputs", "ids") == [[vertex, int(lift == -1)] for vertex, lift in zip(vertices, lifts)]
    for side, name in ("inputs", "tint"), ("outputs", "paint"):
        assert numpy.allclose(column(answer, side, name)[vertices.index(3)], [0.2, 0.4, 0.6, 0])


def test_a_geometry_stage_is_shown_on_request(meshes):
    assert "--stage last" in ask("mesh", meshes, "--draw", GEOMETRY)["notes"][0]
    answer = ask("mesh", meshes, "--draw", GEOMETRY, "--stage", "last")
    assert answer["primitives"] == 2
    assert column(answer, "outputs", "gl_Position") == [[0.5, 1, 0, 2], [1.5, 1, 0, 2], [1.5, 1, 0, 2], [2.5, 1, 0, 2]]


@pytest.mark.parametrize("name", ["feedback_across_swap", "transform_feedback"])
def test_a_draw_during_the_programs_own_feedback_has_outputs(name):
    answer = ask("mesh", capture(3, built("scenes", name)), "--draw", 0)
    assert answer["rows"] and None not in column(answer, "outputs", "gl_Position") and answer["warnings"] == []


def test_what_is_undefined_is_said(meshes):
    answer = ask("mesh", meshes, "--draw", OVERRUN)
    assert column(answer, "inputs", "pos") == [POSITIONS[0], POSITIONS[1], None]
    assert column(answer, "outputs", "gl_Position")[:2] == [placed(0), placed(1)]
    assert "outside its buffer" in answer["notes"][0]
    answer = ask("mesh", meshes, "--draw", FAILED)
    assert answer["rows"] == [] and "GL_INVALID_VALUE" in answer["notes"][0]
    assert "not a draw" in glspy("mesh", meshes, "--call", 0, status=2).stderr


def test_an_obj_keeps_a_strips_winding_and_its_restarts(meshes):
    glspy("mesh", meshes, "--draw", RESTARTED, "-o", "mesh.obj")
    corners = [[obj_lines("v")[int(number) - 1][:2] for number in face] for face in obj_lines("f")]
    assert corners == [[POSITIONS[vertex] for vertex in face] for face in ([0, 1, 2], [2, 1, 3], [4, 0, 1])]
    glspy("mesh", meshes, "--draw", INSTANCED, "--stage", "output", "-o", "mesh.obj")
    assert obj_lines("v") == [[value / 2 for value in placed(vertex, lift)[:3]]
                              for lift in (0, -1) for vertex in (1, 2, 3)]


def test_the_table_as_csv_and_as_text(meshes):
    glspy("mesh", meshes, "--draw", RESTARTED, "-o", "mesh.csv")
    rows = list(csv.DictReader(Path("mesh.csv").read_text().splitlines()))
    assert [row["index"] for row in rows] == "0 1 2 3 65535 4 0 1".split()
    assert [row["out.gl_Position.x"] for row in rows] == ["0", "1", "0.5", "1.5", "", "-0.75", "0", "1"]
    text = glspy("mesh", meshes, "--draw", RESTARTED, "--first", 4, "--count", 2).stdout
    assert "restart" in text and "-0.75" in text and "Rows 4 to 5 of 8" in text


def test_an_es2_driver_gives_the_inputs_and_says_why_no_more():
    path = capture(3, built("scenes", "es2_client_arrays"), env=DRIVERS["es2"])
    bare, full = (ask("mesh", path, "--draw", 0, env=DRIVERS[driver]) for driver in ("es2", "llvmpipe"))
    assert bare["outputs"] == [] and "no transform feedback" in bare["notes"][0]
    assert column(bare, "inputs", "pos") == column(full, "inputs", "pos") != []
    assert None not in column(full, "outputs", "gl_Position")


def test_an_edit_of_a_block_shows_in_the_outputs_of_its_draws_alone(meshes):
    edit = ["--uniform", f"turn=0,1,-1,0@{INDEXED}"]
    assert column(ask("mesh", meshes, "--draw", INDEXED, *edit), "outputs", "gl_Position") == \
        [[-1, 0, 0, 2], [0, 1, 0, 2], [-1, 1, 0, 2]]
    assert column(ask("mesh", meshes, "--draw", INDIRECT, *edit), "outputs", "gl_Position")[0] == placed(2)
