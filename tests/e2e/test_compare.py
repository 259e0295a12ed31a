"""Comparing runs and captures. `make bench` measures how often noise passes for a difference."""
import numpy
import pytest

from profiling import GL, program, record, refusal
from support import ask, built, capture, glspy, read_picture


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for name in "usual", "hitches":
        record(program("framed", *GL), 300, name, options=["--threads"], path=folder / f"{name}.glspy")
    return folder / "usual.glspy", folder / "hitches.glspy"


def test_a_run_does_not_differ_from_itself(runs):
    answer = ask("compare", runs[0], runs[0], "--fail-if-slower", 0)
    assert answer["verdict"] == "no difference" and answer["low_pct"] < answer["change_pct"] == 0 < answer["high_pct"]
    assert not any(row["changed"] for row in answer["functions"])
    median = answer["frames"]["after"]["median"]
    assert answer["frames"]["after"]["p99"]["high_ms"] is None and "or more)" in glspy("compare", *runs).stdout
    assert median["low_ms"] <= median["ms"] <= median["high_ms"] and sum(answer["frames"]["after"]["histogram"]) == 299


def test_new_work_is_attributed_to_its_function(runs):
    answer = ask("compare", *runs, "--tree")
    assert (answer["functions"][0]["name"], answer["functions"][0]["changed"]) == ("collect_garbage", True)
    assert answer["functions"][0]["change_ms"] == pytest.approx(60 / 25, rel=0.25)
    assert next(row for row in answer["tree"] if row["name"] == "collect_garbage")["before_total_ms"] == 0
    assert answer["after_ms"] == pytest.approx(answer["frames"]["after"]["mean"]["ms"])
    assert answer["change_pct"] == pytest.approx(100 * (answer["after_ms"] / answer["before_ms"] - 1), abs=0.01)
    assert answer["critical_path"][0]["thread"] == "framed"
    assert "collect_garbage" in ask("compare", *runs, "--top", 0)["explanation"]


def test_a_slowdown_fails_only_beyond_its_limit():
    for name, rounds in ("short", 100), ("long", 900):
        record(program("split"), rounds, path=f"{name}.glspy")
    assert "Verdict: slower" in glspy("compare", "short.glspy", "long.glspy", "--fail-if-slower", "10 %",
                                      status=1).stdout
    assert ask("compare", "short.glspy", "long.glspy", "--fail-if-slower", 100000)["failed"] is False
    assert ask("compare", "long.glspy", "short.glspy", "--fail-if-slower", 10)["verdict"] == "faster"
    record(program("split"), 10 ** 9, options=["--duration", 0.2], path="stopped.glspy")
    assert ask("compare", "short.glspy", "stopped.glspy")["verdict"] == "inconclusive"
    assert "cannot tell" in refusal("compare", "short.glspy", "stopped.glspy", "--fail-if-slower", 10)


def test_files_with_nothing_in_common_get_a_message(runs, staircase):
    record(program("split"), 10)
    for pair in ("run.glspy", runs[0]), (staircase, runs[0]), (staircase, variant("")):
        assert "nothing in common" in refusal("compare", *pair)
    assert "needs two files" in refusal("compare", runs[0])
    assert "needs two runs" in refusal("compare", staircase, staircase, "--fail-if-slower", 5)


def variant(name):
    return capture(1, built("probes", "variants"), name, path=f"variant {name}.glspy")


@pytest.mark.parametrize("name", ["", "renumbers"])
def test_captures_that_draw_the_same_do_not_differ(name):
    answer = ask("compare", variant("usual"), variant(name), "--fail-if-different")
    assert (answer["verdict"], answer["matched"], answer["first_difference"]) == ("no difference", 8, None)
    assert answer["renamed_count"] == (3 if name else 0)


@pytest.mark.parametrize("name, added, removed, changed, first, stripe", [
    ("adds", [3], [], [], (3, 4), 0), ("removes", [], [2], [], (3, 2), 2), ("blends", [], [], [5], (5, 5), 5),
    ("shader", [], [], [7], (7, 7), 7), ("count", [], [], [4], None, None)])
def test_one_change_is_found_at_its_draw(name, added, removed, changed, first, stripe):
    files = variant("usual"), variant(name)
    answer = ask("compare", *files, "-o", "difference.png")
    assert [[row["draw"] for row in answer[key]] for key in ("added", "removed")] == [added, removed]
    assert [row["after"]["draw"] for row in answer["changed"]] == changed
    found = answer["first_difference"]
    assert (found and (found["before"]["draw"], found["after"]["draw"])) == first
    red = read_picture("difference.png").astype(int)
    assert set(numpy.nonzero(red[..., 0] > red[..., 1])[1] // 8) == ({stripe} if first else set())
    text = glspy("compare", *files, "--fail-if-different", status=1).stdout
    assert {"adds": "added draw 3", "removes": "removed draw 2", "blends": "GL_BLEND: (default) -> true",
            "shader": "+    7    color = vec4(shade, 0.9,", "count": "count = 4"}[name] in text
