"""outline, the filters of calls, and the questions at the prompt of step."""
import json
import re
from pathlib import Path

import numpy
import pytest

from support import ask, built, capture, dump, glspy, read_picture


@pytest.fixture(scope="module")
def annotated(headless, tmp_path_factory):
    return capture("3-4", built("probes", "annotated"), path=tmp_path_factory.mktemp("captures") / "annotated.glspy")


def sketch(node):
    if "children" not in node:
        return f"{node['kind']} {node.get('error', '')}".strip()
    return [node.get("name") or node.get("target") or node["frame"], *map(sketch, node["children"])]


def test_passes_and_groups_make_a_tree(annotated):
    frames = ask("outline", annotated)["frames"]
    assert [sketch(frame) for frame in frames] == [
        [number, ["shadows", ['framebuffer 700 "shadow map"', "clear", "draw", ["trees", "draw"]]],
         ["surface 1", "clear", "error GL_INVALID_ENUM", "draw GL_INVALID_VALUE", "draw"], ["compute", "dispatch"]]
        for number in (3, 4)]
    shadows = frames[1]["children"][0]["children"][0]
    assert (shadows["pass"], shadows["draws"], shadows["width"], shadows["framebuffer"]) == (3, 2, 64, 700)
    assert [(each["point"], each["label"]) for each in shadows["attachments"]] == [("color0", "shade")]
    assert shadows["children"][1]["draw"] == 4


def test_a_brief_outline_keeps_the_errors_and_needs_no_driver(annotated):
    text = glspy("outline", annotated, "--brief", "--frame", 4, env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/none"}).stdout
    assert "frame 3" not in text and "glClear" not in text
    assert "glCullFace(mode = GL_BLEND)  raised GL_INVALID_ENUM" in text


def test_a_groups_name_stays_text(staircase):
    text = glspy("outline", staircase).stdout
    assert r'group "<b>"odd"\x1b[31m' in text and "\033" not in text


def names(path, *options):
    return [call["name"] for call in ask("calls", path, *options)["calls"]]


def test_calls_are_filtered(annotated):
    def first_frame(*options):
        return names(annotated, "--frame", 3, *options)

    assert first_frame("--name", "glClear") == ["glClear"] * 2
    assert first_frame("--name", "blendfunc, glUniform1*") == ["glUniform1i", "glUniform1ui", "glBlendFunc",
                                                               "glUniform1ui"]
    assert first_frame("--name", "Stencil") == ["glStencilFuncSeparate"]
    by_label = first_frame("--object", "Shadow Map")
    assert by_label == first_frame("--object", "framebuffer:700") == ["glBindFramebuffer", "glClear"] + [
        "glDrawArrays"] * 2
    assert first_frame("--object", "scene") == ["glBufferSubData"]
    assert first_frame("--errors") == ["glCullFace", "glDrawArrays"]
    assert first_frame("--search", "lamps[1].lit") == ["glGetUniformLocation", "glUniform1i"]
    assert [call["call"] for call in ask("calls", annotated, "--range", "35-38", "--frame", 4)["calls"]] == [37, 38]
    assert [each["draw"] for each in ask("draws", annotated, "--object", "shadow map")["draws"]] == [0, 1, 4, 5]


@pytest.mark.parametrize("option, value, words", [
    ("--name", "glFly", "no GL function is called 'glFly'"), ("--object", "texture:77", "has no object"),
    ("--range", "900-901", "there is no call 900"), ("--frame", "9", "choose from 3 to 4")])
def test_a_filter_that_can_pass_nothing_is_refused(annotated, option, value, words):
    assert words in glspy("calls", annotated, option, value, status=2).stderr


def steps(path, *lines):
    return json.loads(glspy("step", "--json", path, input="\n".join(lines)).stdout)["steps"]


def test_every_question_is_a_word_at_the_prompt():
    staircase = capture(3, built("probes", "staircase"), options=["--stacks"])
    sources = "".join(path.read_text() for path in (Path(__file__).parents[2] / "replay").rglob("*.c"))
    questions = re.findall(r"^const struct question (\w+)_question =", sources, re.MULTILINE)
    operands = {"pixel": "20 5", "resource": "texture:1", "time": "--runs 1"}
    answers = steps(staircase, "2", *(f"{name} {operands.get(name, '')}" for name in questions))[2:]
    assert [each["question"] for each in answers] == questions and len(questions) > 10
    listed = glspy("step", staircase, input="help").stdout
    assert all(f"\n  {name} " in listed for name in questions)


def test_a_question_is_about_where_the_prompt_stands(staircase):
    _, _, here, there, page, whole = steps(staircase, "2", "ST --diff previous", "state 4",
                                           "calls --name draw --count 2", "time all --runs 1")
    assert (here["draw"], here["compared_with"]["draw"], there["draw"]) == (2, 1, 4)
    assert (page["total"], len(page["calls"]), len(whole["draws"])) == (7, 2, 7)
    done = glspy("step", staircase, input="state --colour\nresource 'open\nshader --stage vertex\n", status=2)
    assert "no option --colour" in done.stderr and "not closed" in done.stderr and "attribute vec2 pos" in done.stdout


def test_edits_last_until_they_are_taken_back(staircase):
    steps(staircase, "2", "if --skip 1", "dump skipped.png", "undo", "dump whole.png", "show --channel r", "dump r.png")
    whole = dump(staircase, "--draw", 2)
    assert numpy.array_equal(read_picture("whole.png"), whole)
    assert read_picture("skipped.png")[5, 4:24:8, 0].tolist() == [40, 0, 120]
    assert numpy.array_equal(read_picture("r.png")[..., 2], whole[..., 0])


def test_asking_changes_no_later_answer():
    path = capture(3, built("probes", "linted"), env={"FAULTS": "shrunk"})
    questions = ["lint", "resources", "resource scene --draw 1", "resource tints", "state --diff 0", "resource z"]
    answers = steps(path, "goto last", *questions, "dump after.png", *reversed(questions))[2:]
    assert answers[:len(questions)] == answers[:len(questions):-1]
    assert numpy.array_equal(read_picture("after.png"), dump(path, "--draw", 6))
