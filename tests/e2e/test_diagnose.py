"""Naming bottlenecks that no noise hides. `make bench` measures how often the verdict is right on all kinds."""
import contextlib
import os
import pty
import subprocess
from pathlib import Path

import numpy
import pytest

from steering import DEMO, started
from support import GLSPY, ask, built, capture, dump, glspy, run

PLANTED = built("workloads", "planted")
BOTTLENECKS = built("workloads", "bottlenecks")


def savers(answer):
    return {item["name"] for item in answer["experiments"] if item["saves"]}


def conclusion(*words, **options):
    """Other tests run beside this one, so "too noisy" can be the truth. A wrong verdict gets no second try."""
    answers = (ask("diagnose", *words, **options) for _ in range(3))
    return next(answer for answer in answers if answer["bound"] != "inconclusive")


@pytest.mark.parametrize("kind", ["cpu", "vertex", "fragment"])
def test_a_planted_bottleneck_is_named(kind):
    answer = conclusion("--", PLANTED, kind, 1000000)
    assert answer["bound"] == kind and answer["parts"][0]["part"] == kind
    assert all(item["low_pct"] <= item["saving_pct"] <= item["high_pct"] for item in answer["experiments"])
    assert kind == "cpu" or (answer["top_draws"][0]["draw"] == 3 and "no-geometry" in savers(answer))
    assert not Path(f"/proc/{answer['pid']}").exists()


@pytest.mark.parametrize("kind, command, saver", [
    ("texture", [PLANTED, "texture", 1000000], "tex2x2"), ("upload", [PLANTED, "upload", 1000000], None),
    ("blend", [BOTTLENECKS, "blend.particles"], "no-blend"),
    ("draw-calls", [PLANTED, "draw-calls", 1000000], None)])
def test_a_cost_of_over_four_fifths_of_the_frame_is_named(kind, command, saver):
    """On a busy machine the verdict may admit that only the kind of fragment work is open. That gets another try."""
    answers = (conclusion("--", *command) for _ in range(3))
    answer = next(answer for answer in answers if f"whether {kind} is the more exact" not in answer["explanation"])
    assert answer["bound"] == kind and (not saver or saver in savers(answer))


def test_a_capture_is_diagnosed():
    path = capture(3, PLANTED, "fragment", 5, path="a frame.glspy")
    done = glspy("diagnose", path)
    assert "Verdict: fragment" in done.stdout and "each timed alone:\n  draw 3 " in done.stdout
    assert "GL work alone" in done.stderr
    draw = ask("draws", path)["draws"][3]
    line = next(line for line in done.stdout.splitlines() if line.startswith("  draw 3 "))
    assert line.endswith(f"program {draw['program']}, framebuffer {draw['framebuffer']}")


@pytest.mark.parametrize("style, bound, words", [("idle", "vsync", "display"), ("limiter", "paced", "pace")])
def test_a_program_that_keeps_a_pace_has_no_bottleneck(wayland, style, bound, words):
    answer = ask("diagnose", "--", built("workloads", "paced"), style, env=wayland)
    assert answer["bound"] == bound and words in answer["explanation"] and answer["headroom_pct"] > 50


def test_a_paced_program_gets_its_headroom_and_its_next_limit():
    answer = conclusion("--", BOTTLENECKS, "paced.shading")
    assert answer["bound"] == "paced" and 25 < answer["headroom_pct"] < 100
    assert "fragment" in {item["part"] for item in answer["parts"]} and "to spare" in answer["explanation"]
    assert answer["next_limit"] in ("fragment", "present"), "on a busy machine the swap can take as long"


def test_the_work_of_another_drawing_thread_is_counted_and_timed():
    answer = conclusion("--", built("workloads", "page_and_compositor"), "scripts")
    assert answer["bound"] == "cpu" and answer["parts"][0]["part"] == "cpu" and answer["gl_threads"] == 2
    assert answer["calls_per_frame"] > 60 and answer["draws_per_frame"] > 30


def test_anisotropic_filtering_is_named_and_not_what_the_textures_have():
    advice = conclusion("--", BOTTLENECKS, "texture.anisotropic")["advice"]
    assert "anisotropic filtering, which the costliest draws have at 16x" in advice
    assert "mipmaps" not in advice and "compress" not in advice


def test_frames_too_slow_for_the_time_are_inconclusive():
    answer = ask("diagnose", "--seconds", 5, "--", PLANTED, "overlap", 1000000)
    assert answer["bound"] == "inconclusive" and "--seconds" in answer["advice"]


def draws_as_usual(process):
    ask("capture", "--pid", process.pid, "-o", "after.glspy")
    plain = capture(ask("info", "after.glspy")["first_frame"], *DEMO, options=["--exit"])
    return numpy.array_equal(dump("after.glspy"), dump(plain))


def test_a_running_program_is_left_as_it_was():
    with started(*DEMO) as process:
        ask("ctl", "--pid", process.pid, "--override", "no-filter", "--draws", 1000)
        answer = ask("diagnose", "--pid", process.pid, "--seconds", 4)
        assert answer["experiments"] and "no-uploads" not in {item["name"] for item in answer["experiments"]}
        assert "overrides" in answer["warnings"][-1]
        assert ask("ctl", "--pid", process.pid)["overrides"] == ["no-filter"]
        assert draws_as_usual(process)


def test_a_running_program_gets_its_verdict():
    with started(PLANTED, "vertex", "1000000") as process:
        answer = conclusion("--pid", process.pid)
    assert answer["bound"] == "vertex" and answer["inferred"] and answer["top_draws"][0]["draw"] == 3


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    shown = b""
    with subprocess.Popen([GLSPY, "diagnose", "--seconds", "2", "--", *DEMO], stderr=theirs, stdout=subprocess.DEVNULL):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while True:
                shown += os.read(ours, 4096)
    assert b"#." in shown and b"of at most 2 s" in shown


def test_what_cannot_be_diagnosed_is_named():
    assert "before it ended a frame" in glspy("diagnose", "--", "true", status=2).stderr
    assert "2 s were up" in glspy("diagnose", "--seconds", 2, "--", "sleep", 100, status=2).stderr
    run(GLSPY, "diagnose", "--", "sh", "-c", "exit 7", status=7)
    with started(*DEMO) as process:
        ask("ctl", "--pid", process.pid, "--pause")
        assert "--resume" in glspy("diagnose", "--pid", process.pid, status=2).stderr
