"""A gate that had nothing, or too little, to judge ends with status 2 and does not pass."""
import json

from support import ask, built, glspy

PACED = built("workloads", "drawstorm")


def refusal(*words, **options):
    return json.loads(glspy(words[0], "--json", *words[1:], status=2, **options).stdout)["error"]


def test_a_budget_needs_all_the_frames_that_were_asked_for():
    assert "5 of 600 frames" in refusal("run", "--frames", 600, "--budget", "p95=60000", "--", PACED, 5, 1)
    assert "5 of 6 frames" in refusal("run", "--budget", "p95=60000", "--", PACED, 5, 1, env={"GLSPY_FRAMES": "6"})
    assert ask("run", "--frames", 5, "--budget", "p95=60000", "--", PACED, 5, 1)["budget_met"]


def test_a_budget_needs_the_time_that_it_limits():
    assert "no gpu time" in refusal("run", "--budget", "gpu.p95=60000", "--", PACED, 5, 1,
                                    env={"GLSPY_GPU_TIMER": "none"})


def test_a_budget_is_not_met_by_a_program_that_was_killed_behind_its_script():
    assert "cannot be judged" in refusal("run", "--frames", 10 ** 9, "--budget", "p95=60000", "--", "sh", "-c",
                                         'timeout -s KILL 0.5 "$0" 1000000000 1; true', PACED)
