"""Captures and logs of a program whose frames show what another thread has drawn."""
import csv
import re
from pathlib import Path

import pytest

from steering import started
from support import ask, built, capture, glspy

BROWSER = built("workloads", "page_and_compositor")
TILES = 40
LETTERS = {"glClear": "c", "glDrawArrays": "d", "eglSwapBuffers": "s"}


def check_frames(path, first, count):
    """Picture N has N as the uniform of each tile, and frame N shows it."""
    for frame in range(first, first + count):
        calls = ask("calls", path, "--frame", frame)["calls"]
        names = "".join(LETTERS.get(call["name"], "") for call in calls)
        assert names == "c" + "d" * TILES + "d" + "s"
        assert {int(re.findall(r"\d+", call["text"])[-1]) for call in calls if call["name"] == "glUniform1i"} == {frame}
    answer = ask("replay", path, "--verify")
    assert (answer["checked"], answer["mismatched"], answer["marks"]) == (count, 0, [])


@pytest.mark.threaded
@pytest.mark.parametrize("style", ["scripts", "ahead"])
def test_a_capture_holds_the_pictures_that_its_frames_show_and_the_log_agrees(style):
    check_frames(capture("12-13", BROWSER, style, 16, options=["--log", "log.csv"]), 12, 2)
    rows = list(csv.DictReader(Path("log.csv").read_text().splitlines()))
    assert [(row["frame"], row["draws"]) for row in rows if row["captured"] == "1"] == [("12", "41"), ("13", "41")]
    assert [row["frame"] for row in rows if row["overrides"] == "lead-in"] == ["9", "10", "11"]
    assert all(int(row["draws"]) % TILES == 1 for row in rows), "no frame counts a part of a picture"


def test_a_running_program_gives_as_many_frames_as_are_asked_for():
    with started(BROWSER, "scripts") as process:
        ask("capture", "--pid", process.pid, "--frames", 3, "-o", "three.glspy")
        assert "give 1 to" in glspy("capture", "--pid", process.pid, "--frames", 0, status=2).stderr
    check_frames("three.glspy", ask("info", "three.glspy")["first_frame"], 3)


def test_a_pass_that_never_ends_is_marked_and_holds_nothing_up():
    answer = ask("replay", capture(6, BROWSER, "endless", 9), "--verify")
    assert answer["mismatched"] == 0 and "middle of a pass" in answer["marks"][0]["reason"]
