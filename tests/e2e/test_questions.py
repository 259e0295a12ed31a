"""A question gives one answer, whether it is asked as a command, at the prompt of `step` or through the viewer."""
from pathlib import Path

import pytest

from steering import viewing
from support import ask, built, capture, glspy, messages


def at_prompt(path, *lines):
    steps = ask("step", path, input="\n".join(lines))["steps"]
    return [{key: value for key, value in step.items() if key != "question"} for step in steps if "question" in step]


def test_each_way_of_asking_gives_the_same_answer(staircase):
    other = capture(4, built("probes", "staircase")).resolve()
    commands = [ask("info", staircase), ask("replay", staircase, "--tolerance", 1), ask("compare", staircase, other)]
    assert commands[1]["checked"] > 0 and commands[2]["matched"] == 7
    assert at_prompt(staircase, "info", "verify --tolerance 1", f"compare {other}") == commands
    with viewing(staircase, other) as viewer:
        assert [viewer.api(f"captures/0/{route}") for route in ("info", "verify?tolerance=1", "with/1/compare")] \
            == commands
        for route in "compare", "with/1/info":
            viewer.api(f"captures/0/{route}", status=404)


@pytest.mark.parametrize("word", ["verify", "compare FILE", "diagnose --seconds 2"])
def test_a_question_with_its_own_replay_leaves_the_prompts_alone(staircase, word):
    lines = ["if --skip 1", "2", "dump two.png", word.replace("FILE", str(staircase)), "3", "dump after.png", "edits"]
    done = glspy("step", staircase, input="\n".join(lines))
    assert sum("without the edits" in line for line in messages(done)) == 1 and "edit 1: skip" in done.stdout
    glspy("dump", staircase, "--skip", 1, "--draw", 3, "-o", "expected.png")
    assert Path("after.png").read_bytes() == Path("expected.png").read_bytes()


def test_every_worker_of_the_viewer_follows_the_edits(staircase):
    def edits_of_each_worker():
        return [len(viewer.api(f"captures/0/{route}").get("edits", [])) for route in ("picture", "lint")]
    with viewing(staircase) as viewer:
        assert viewer.api("captures/0/edits", {"edits": [{"kind": "skip", "value": "1"}]})["applied"]
        assert viewer.api("captures/0/verify")["mismatched"] == 0
        assert edits_of_each_worker() == [1, 1]
        assert not viewer.api("captures/0/edits", {"edits": [{"kind": "skip", "value": "99"}]})["applied"]
        assert viewer.api("captures/0/verify")["mismatched"] == 0
        assert edits_of_each_worker() == [1, 1]
        assert viewer.api("captures/0/edits", {"edits": []})["applied"]
        assert edits_of_each_worker() == [0, 0]
