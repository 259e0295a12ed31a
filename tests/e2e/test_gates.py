"""A gate that had nothing, or too little, to judge ends with status 2 and does not pass."""
import json
from pathlib import Path

import pytest

from fileformat import FRAMES, read_streams, write_streams
from profiling import record
from support import ask, built, glspy

STORM = built("workloads", "drawstorm")


def refusal(*words, **options):
    return json.loads(glspy(words[0], "--json", *words[1:], status=2, **options).stdout)["error"]


def test_a_budget_needs_all_the_frames_that_were_asked_for():
    assert "5 of 600 frames" in refusal("run", "--frames", 600, "--budget", "p95=60000", "--", STORM, 5, 1)
    assert "5 of 6 frames" in refusal("run", "--budget", "p95=60000", "--", STORM, 5, 1, env={"GLSPY_FRAMES": "6"})
    assert ask("run", "--frames", 5, "--budget", "p95=60000", "--", STORM, 5, 1)["budget_met"]


def test_a_budget_needs_the_time_that_it_limits():
    assert "no gpu time" in refusal("run", "--budget", "gpu.p95=60000", "--", STORM, 5, 1,
                                    env={"GLSPY_GPU_TIMER": "none"})


def test_a_budget_is_not_met_by_a_program_that_was_killed_behind_its_script():
    assert "cannot be judged" in refusal("run", "--frames", 10 ** 9, "--budget", "p95=60000", "--", "sh", "-c",
                                         'timeout -s KILL 0.5 "$0" 1000000000 1; true', STORM)


@pytest.mark.parametrize("size", [16, -100])
def test_a_cut_off_capture_without_a_frame_passes_no_gate(staircase, size):
    Path("cut.glspy").write_bytes(staircase.read_bytes()[:size])
    assert "no picture or read-back" in glspy("replay", "cut.glspy", "--verify", status=2).stdout
    assert "no calls" in refusal("lint", "cut.glspy")
    assert "cut off" in refusal("compare", "cut.glspy", "cut.glspy", "--fail-if-different")


def test_a_whole_capture_that_draws_nothing_passes_no_gate(staircase):
    streams = read_streams(staircase)
    streams[FRAMES] = [each for each in streams[FRAMES] if each.name == "glClearColor"]
    path = write_streams("idle.glspy", streams)
    assert ask("replay", path, "--tolerance", 2, status=2)["checked"] == 0
    assert "nothing to compare" in refusal("compare", path, path, "--fail-if-different")


@pytest.mark.unsanitized("profiles a program")
@pytest.mark.parametrize("options, frames, ending", [
    ([], 5, "true"), (["--frames", 400], 300, "true"), ([], 400, "kill -SEGV $$"), ([], 400, "exit 3")])
def test_a_run_that_ended_early_does_not_pass_for_a_fast_one(options, frames, ending):
    for name, count, last in ("whole", 500, "sleep 2" if frames == 5 else "true"), ("early", frames, ending):
        record("sh", "-c", f'"$@"; {last}', "sh", STORM, count, 1, options=options, path=f"{name}.glspy", status=None)
    gate = ["--fail-if-slower", 10 ** 6]
    assert "early.glspy failed or ended early" in refusal("compare", "whole.glspy", "early.glspy", *gate)
    assert ask("compare", "whole.glspy", "whole.glspy", *gate)["failed"] is False
    Path("cut.glspy").write_bytes(Path("whole.glspy").read_bytes()[:-8])
    assert "cut off" in refusal("compare", "whole.glspy", "cut.glspy", *gate)
