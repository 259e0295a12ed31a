"""capture --stacks and --all-objects."""
import os
import re
import shutil
from pathlib import Path

import pytest

from support import ROOT, ask, built, capture, glspy, run, verify

SOURCE = ROOT / "tests/probes/call_sites.c"
SITES = {match[1]: number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
         if (match := re.search(r"site: (\w+)", line))}


def places(answer):
    return [(frame["function"], frame["line"]) for frame in answer["frames"]]


def notes_on(answer, name):
    return [note for note in answer["notes"] if name in note]


@pytest.fixture
def game():
    """A copy of the program that a test may change, captured as frame.glspy."""
    shutil.copy(built("probes", "call_sites"), "game")
    capture(3, "./game", options=["--stacks"])
    return Path("game")


def test_each_draw_has_its_own_functions_files_and_lines(game):
    verify("frame.glspy")
    for draw, site in enumerate(["first", "second"]):
        answer = ask("stack", "frame.glspy", "--draw", draw)
        assert places(answer)[:3] == [("draw_leaf", SITES["leaf"]), ("draw_tree", SITES["tree"]),
                                      ("frame", SITES[site])]
        assert [frame["inlined"] for frame in answer["frames"][:2]] == [True, False]
        assert answer["frames"][0]["file"].endswith("/tests/probes/call_sites.c")
        assert "main" in dict(places(answer)) and not answer["truncated"] and not notes_on(answer, "game")
    assert places(ask("stack", "frame.glspy", "--call", 0))[0] == ("frame", SITES["clear"])
    deep = ask("stack", "frame.glspy", "--draw", 2)
    assert deep["truncated"] and places(deep)[0] == ("descend", SITES["deep"])


def test_the_texts_show_where_a_draw_came_from(game):
    assert [draw["caller"]["line"] for draw in ask("draws", "frame.glspy")["draws"]] == \
        [SITES["leaf"], SITES["leaf"], SITES["deep"]]
    assert f"from draw_leaf at call_sites.c:{SITES['leaf']}" in glspy("draws", "frame.glspy").stdout
    assert f"call_sites.c:{SITES['second']}" in glspy("stack", "frame.glspy", "--draw", 1).stdout


@pytest.mark.parametrize("word", ["changed", "missing"])
def test_another_build_is_said_and_not_used(game, word):
    os.mkdir("kept")
    game.rename("kept/game")
    if word == "changed":
        shutil.copy(built("probes", "staircase"), game)
    answer = ask("stack", "frame.glspy", "--draw", 0)
    assert places(answer)[0] == (None, None) and word in notes_on(answer, "game")[0]
    assert f"the binary is {word}" in glspy("draws", "frame.glspy").stdout
    assert places(ask("stack", "frame.glspy", "--draw", 0, "--symbols", "kept"))[0] == ("draw_leaf", SITES["leaf"])


def test_a_stripped_program_has_lines_once_its_debug_file_is_found(game):
    os.mkdir("kept")
    run("objcopy", "--only-keep-debug", game, "kept/game.debug")
    run("objcopy", "--strip-debug", game)
    answer = ask("stack", "frame.glspy", "--draw", 0)
    assert places(answer)[0] == ("draw_tree", None) and "no debug information" in notes_on(answer, "game")[0]
    run("objcopy", "--strip-all", game)
    assert places(ask("stack", "frame.glspy", "--draw", 0))[0] == (None, None)
    os.rename("kept/game.debug", "game.debug")
    assert places(ask("stack", "frame.glspy", "--draw", 0))[0] == ("draw_leaf", SITES["leaf"])


def test_without_a_build_id_the_files_time_tells_a_change():
    run("cc", "-g", "-no-pie", "-Wl,--build-id=none", SOURCE, "-o", "game", "-lEGL", "-lGLESv2")
    capture(3, "./game", options=["--stacks"])
    assert places(ask("stack", "frame.glspy", "--draw", 0))[0] == ("draw_leaf", SITES["leaf"])
    os.utime("game", (1, 1))
    assert "changed" in notes_on(ask("stack", "frame.glspy", "--draw", 0), "game")[0]


def test_a_missing_stack_is_explained(game, staircase):
    assert "--stacks" in glspy("stack", staircase, "--draw", 0, status=2).stderr
    assert "has no stack" in glspy("stack", "frame.glspy", "--call", 1, status=2).stderr
    assert "cannot read nowhere" in glspy("stack", "frame.glspy", "--draw", 0, "--symbols", "nowhere", status=2).stderr


@pytest.mark.parametrize("options, kept", [([], False), (["--all-objects"], True)])
def test_all_objects_keeps_what_the_frame_never_touched(options, kept):
    path = capture(3, built("probes", "call_sites"), options=options)
    verify(path)
    setup = "\n".join(call["text"] for call in ask("calls", path, "--setup")["calls"])
    for trace in ["width = 7, height = 5", "<140 bytes>", "<123 bytes>", "<77 bytes>", "GL_MIRRORED_REPEAT",
                  "GL_RGB565", "glFramebufferRenderbuffer", "unused_paint"]:
        assert (trace in setup) == kept, trace


@pytest.mark.parametrize("name", ["deleted_in_use", "egl_image_sources", "queries_across_swap", "two_contexts"])
def test_neither_option_changes_a_replay(name):
    verify(capture(3, built("scenes", name), options=["--all-objects", "--stacks"]))
