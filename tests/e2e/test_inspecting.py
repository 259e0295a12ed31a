"""info, calls, draws, dump and step, on a frame whose every pixel is known."""
import json
import os
import pty
import subprocess
from pathlib import Path

import numpy
import pytest

from support import DRIVERS, GLSPY, ask, dump, glspy, read_picture


def stairs(count):
    picture = numpy.zeros((64, 64, 4), numpy.uint8)
    picture[..., 3] = 255
    for step in range(count):
        picture[1:, 8 * step:8 * step + 8] = (40 * (step + 1), 30, 255, 255)
    return picture


def test_info(staircase):
    answer = ask("info", staircase)
    assert (answer["first_frame"], answer["frame_count"], answer["draw_count"]) == (3, 1, 7)
    assert (answer["partial"], answer["cut_off"], answer["marks"]) == (False, False, [])
    assert "64x64, colour 8/8/8/8, depth 24, stencil 8" in glspy("info", staircase).stdout


def test_calls_name_enums_and_masks_and_keep_text_as_text(staircase):
    lines = glspy("calls", staircase).stdout
    assert "glClear(mask = GL_COLOR_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)" in lines
    assert "glDrawArrays(mode = GL_TRIANGLE_STRIP, first = 0, count = 4)  [draw 0]" in lines
    assert "\033" not in lines
    calls = ask("calls", staircase)["calls"]
    assert [call["call"] for call in calls] == list(range(len(calls))) and calls[-1]["name"] == "eglSwapBuffers"
    assert any(r'"<b>\"odd\"\x1b[31m' + '\ufffd"' in call["text"] for call in calls)
    draws = ask("draws", staircase)["draws"]
    assert [calls[draw["call"]]["draw"] for draw in draws] == list(range(7))
    assert [draw["framebuffer"] != 0 for draw in draws] == [False] * 6 + [True]


def test_listing_needs_no_driver(staircase):
    assert len(ask("draws", staircase, env={"__EGL_VENDOR_LIBRARY_FILENAMES": "/none"})["draws"]) == 7


@pytest.mark.threaded
def test_the_picture_after_a_draw_holds_it_and_those_before_only(staircase):
    pictures = ask("dump", staircase, "--draw", "all", "-o", "all draws")["pictures"]
    assert [Path(picture["path"]).name for picture in pictures] == [f"draw-000{n}.png" for n in range(7)]
    for draw in range(6):
        assert numpy.array_equal(read_picture(pictures[draw]["path"]), stairs(draw + 1))
    assert numpy.array_equal(dump(staircase, "--draw", 2), stairs(3))
    assert numpy.array_equal(dump(staircase), stairs(6))
    clear = next(call for call in ask("calls", staircase)["calls"] if call["name"] == "glClear")
    assert numpy.array_equal(dump(staircase, "--call", clear["call"]), stairs(0))


@pytest.mark.parametrize("driver", ["llvmpipe", "bare-es3"])
def test_each_buffer(staircase, driver):
    def row(*options):
        return dump(staircase, *options, env=DRIVERS[driver])[4, 4::8]

    assert list(row("--draw", 3, "--buffer", "stencil")[:, 0]) == [64, 128, 191, 255, 0, 0, 0, 0]
    assert list(row("--draw", 3, "--buffer", " Depth")[:, 0]) == pytest.approx([230, 153, 77, 0] + [255] * 4, abs=1)
    assert row("--draw", 6).tolist() == [[255, 255, 0, 255]] * 2
    assert row("--draw", 6, "--alpha").tolist() == [[255, 255, 0, 51]] * 2
    assert row("--draw", 6, "--buffer", "color1", "--alpha").tolist() == [[7, 8, 9, 10]] * 2


def test_replay_loops(staircase):
    assert ask("replay", staircase, "--loop", 3)["frames"] == 3
    assert ask("replay", staircase, "--loop", 2, "--verify")["checked"] == 2


SCRIPT = "next\nn 2\ndump fourth.png\nprevious\ndump \"the third.png\"\n\n" \
         "# a comment\ngoto 0\ndump\n5\ncall\nquit\nnext\n"


@pytest.mark.parametrize("script", [SCRIPT, "\ufeff" + SCRIPT.replace("\n", "  \r\n").replace("next", "NEXT")])
def test_step_takes_commands_from_a_pipe(staircase, script):
    steps = json.loads(glspy("step", "--json", staircase, input=script).stdout)["steps"]
    assert [step["draw"] for step in steps if "name" in step] == [0, 1, 3, 2, 0, 5, 5]
    for path, count in (("fourth.png", 4), ("the third.png", 3), ("draw-0000.png", 1)):
        assert numpy.array_equal(read_picture(path), stairs(count))


def test_a_script_goes_on_after_a_mistake_and_fails(staircase):
    done = glspy("step", staircase, input="goto 7\nfly\nprevious\nnext\nlist\n", status=2)
    assert len(done.stderr.splitlines()) == 3 and "choose from 0 to 6" in done.stderr
    assert "glStencilFunc(func = GL_ALWAYS, ref = 2" in done.stdout


def test_step_at_a_terminal_edits_lines_and_shows_the_picture(staircase):
    ours, theirs = pty.openpty()
    env = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    with subprocess.Popen([GLSPY, "step", staircase], stdin=theirs, stdout=theirs, stderr=theirs,
                          env=env | {"TERM": "xterm", "COLORTERM": "truecolor"}) as process:
        os.close(theirs)
        shown = b""
        # The up arrow recalls "next".
        for prompt, keys in ((0, b"next\r"), (1, b"\033[A\r"), (2, b"q\r")):
            while f"draw {prompt} of 0-6> ".encode() not in shown:
                shown += os.read(ours, 1 << 16)
            os.write(ours, keys)
        assert process.wait(60) == 0
    os.close(ours)
    assert b"\033[38;2;120;30;255m" in shown and b"\033[38;2;160;30;255m" not in shown


def test_one_picture_of_many_that_cannot_be_written_fails_the_dump(staircase):
    Path("pictures/draw-0005.png").mkdir(parents=True)
    refused = glspy("dump", staircase, "--draw", "all", "-o", "pictures", status=2)
    assert "cannot write pictures/draw-0005.png" in refused.stderr
