"""Reading a profile: lists, trees, filters, source, symbols and counts."""
import json
import os
import platform
import re
import shutil
from pathlib import Path

import pytest

from profiling import GL, METHODS, SOURCES, compile_to, functions, library, paths, program, record, refusal
from support import ask, glspy, run


@pytest.fixture(scope="module")
def split(tmp_path_factory):
    path = tmp_path_factory.mktemp("split") / "split.glspy"
    record(program("split"), 400, 1, path=path)
    return path


def line_of(name, text):
    return next(number for number, line in enumerate((SOURCES / name).read_text().splitlines(), 1) if text in line)


def test_the_views_agree_with_each_other(split):
    rows, tree = functions(path=split), paths(path=split)
    assert sum(row["self_ms"] for row in rows.values()) == pytest.approx(ask("report", split)["cpu_ms"])
    assert rows["light"]["self_ms"] == pytest.approx(
        sum(row["self_ms"] for path, row in tree.items() if path[-1] == "light"))
    assert (rows["heavy"]["kind"], rows["heavy"]["module"], rows["heavy"]["calls"]) == ("user", "split", None)
    callers = {row["name"]: row["total_ms"] for row in ask("report", split, "--function", "light")["callers"]}
    assert set(callers) == {"middle", "run"} and sum(callers.values()) == pytest.approx(rows["light"]["total_ms"])
    assert [row["name"] for row in ask("report", split, "--function", "middle")["callees"][:2]] == ["inlined", "light"]
    upward = ask("report", split, "--tree", "Bottom-Up")["tree"]
    assert [(row["name"], row["depth"]) for row in upward[:2]] == [("heavy", 0), ("run", 1)]
    assert ask("report", split, "--sort", "total", "--top", 1)["functions"][0]["name"] == "run"


def test_filters_divide_the_samples(split):
    def samples(*options):
        return ask("report", split, *options)["samples"]

    whole = samples()
    assert 0 < samples("--thread", "WORKER-0") == whole - samples("--thread", "split")
    assert samples("--thread", "worker-0", "--thread", "split") == whole == samples("--process", "split")
    assert 0 < samples("--time", "0-0.3") == pytest.approx(whole - samples("--time", " 0.3s - "), abs=3)
    assert {row["module"]
            for row in functions("--library", "split", path=split).values() if row["self_ms"]} == {"split"}
    shown = functions("--hide-system", path=split)
    assert {name for name, row in shown.items() if row["kind"] == "system"} <= {"[no visible caller]"}
    assert samples("--hide-system") == whole


@pytest.mark.parametrize("words, reason", [(["--thread", "nobody"], "it has split, worker-0"),
                                           (["--time", "900-"], "the run lasts"), (["--time", "3"], "no span"),
                                           (["--frame", 3], "no frames"), (["--slowest"], "needs 10 frames"),
                                           (["--function", "absent"], "no sample"),
                                           (["--tree", "sideways"], "top-down"),
                                           (["--library", "libabsent"], "none called")])
def test_a_question_that_cannot_be_answered_says_why(split, words, reason):
    assert reason in refusal("report", split, *words)


def test_rows_are_marked_by_whose_code_they_are():
    record(program("framed", *GL), 3)
    kinds = {(row["kind"], re.split("[.-]", row["module"])[0]) for row in ask("report", "run.glspy")["functions"]}
    assert {("user", "framed"), ("system", "libc"), ("driver", "libEGL_mesa"), ("glspy", "libglspy")} <= kinds
    assert {row["kind"] for row in functions("--hide-driver").values()} == {"user", "system"}


def test_damage_is_found_wherever_it_is(split):
    whole = split.read_bytes()
    for place in range(7, len(whole), len(whole) // 23):
        Path("bad.glspy").write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1:])
        assert re.search("damaged|not a .glspy", refusal("report", "bad.glspy"))


def test_a_capture_and_a_profile_are_told_apart(split, staircase):
    assert "glspy profile" in refusal("report", staircase)
    assert "glspy report" in refusal("dump", split, "-o", "out.png")
    assert ask("info", split)["profile"]["samples"] > 0 and "samples" in glspy("info", split).stdout


def test_lines_have_their_cost_and_add_up(split):
    first = line_of("split.c", "the first line of heavy")
    answer = ask("source", split, "--function", "heavy", "--lines", f"{first}-{first + 1}", "--assembly")
    lines = {row["line"]: row for row in answer["lines"]}
    assert "first line of heavy" in lines[first]["text"] and answer["source_state"] == "same"
    assert lines[first]["total_ms"] > 2 * lines[first + 1]["total_ms"] > 0
    assert answer["sum"]["total_ms"] == pytest.approx(lines[first]["total_ms"] + lines[first + 1]["total_ms"])
    assert sum(row["total_ms"] for row in answer["instructions"]) == pytest.approx(answer["function"]["total_ms"])
    assert any("mul" in row["text"] and row["line"] == first for row in answer["instructions"])
    caller = {row["text"].strip(): row for row in ask("source", split, "--function", "middle")["lines"]}
    assert caller["inlined(unit);"]["self_ms"] == 0 < caller["light(unit);"]["total_ms"] < caller["inlined(unit);"][
        "total_ms"]


def test_source_that_has_moved_or_changed():
    shutil.copytree(SOURCES, "old tree")
    record(compile_to("split", Path("old tree/split.c").absolute()), 50)
    os.rename("old tree", "new=tree")
    source = Path("new=tree/split.c")

    def state(*options):
        done = glspy("source", "run.glspy", "--json", "--function", "heavy", *options)
        return json.loads(done.stdout)["source_state"], done.stderr

    assert state()[0] == "missing" and "--source-map" in state()[1]
    source.write_bytes(b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
    assert state("--source-map", f"{Path.cwd()}/old tree/=new=tree")[0] == "same" == state("--source-map",
                                                                                           "new=tree")[0]
    source.write_text("/* new */\n" + (SOURCES / "split.c").read_text())
    assert "has changed since the build" in state("--source-map", "new=tree")[1]


def test_source_that_changed_between_build_and_run():
    shutil.copytree(SOURCES, "tree")
    built = compile_to("split", "tree/split.c")
    os.utime("tree/split.c", (built.stat().st_mtime + 5,) * 2)
    record(built, 50)
    assert "may have changed" in glspy("source", "run.glspy").stderr


@pytest.mark.skipif(platform.machine() != "x86_64", reason="other processors have other slow instructions")
def test_hints_name_the_cause_and_nothing_else():
    record(program("causes"))
    expected = {"divide": ["division"], "count_together": ["atomic"], "add_up": ["scalar-loop"], "add_up_packed": [],
                "multiply": []}
    hints = {name: ask("source", "run.glspy", "--function", name)["hints"] for name in expected}
    assert {name: [hint["hint"] for hint in found] for name, found in hints.items()} == expected
    assert hints["divide"][0]["line"] == line_of("causes.c", "the division")
    record(program("split", "-O0"), 30)
    assert "without optimisation" in glspy("report", "run.glspy").stdout


@pytest.fixture
def stripped(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    Path("my symbols/deep").mkdir(parents=True)
    run("objcopy", "--only-keep-debug", program("split"), "my symbols/deep/any name")
    run("strip", "-o", "game", program("split"))
    return "./game"


def test_a_stripped_program_gets_its_symbols_and_they_are_remembered(stripped):
    record(stripped, 1400)
    before = ask("report", "run.glspy")
    assert [module["module"] for module in before["missing_symbols"] if module["kind"] == "user"] == ["game"]
    assert re.fullmatch("game\\+0x[0-9a-f]+",
                        before["functions"][0]["name"]) and before["functions"][0]["self_pct"] > 40
    assert "glspy symbolicate" in glspy("report", "run.glspy").stdout
    assert not any("+0x" in name for name in functions("--hide-missing"))
    os.rename(stripped, "elsewhere")
    assert [module["module"]
            for module in ask("symbolicate", "run.glspy", "--symbols", "my symbols")["improved"]] == ["game"]
    record("./elsewhere", 50, path="later.glspy")
    shutil.rmtree("my symbols")
    os.remove("elsewhere")
    assert "heavy" in functions(path="later.glspy")
    assert ask("symbolicate", "run.glspy")["improved"] == []
    rows = functions("--hide-system")
    tolerance = 3 if before["method"] == "perf" else 5
    assert [rows[name]["self_pct"] for name in ("heavy", "inlined", "light")] == pytest.approx([50, 30, 20],
                                                                                               abs=tolerance)
    assert ask("source", "run.glspy")["lines"] and "needs the binary" in refusal("source", "run.glspy", "--assembly")


def test_symbols_of_another_build_are_refused_by_name(stripped):
    record(stripped, 30)
    recorded = Path("run.glspy").read_bytes()
    Path("wrong").mkdir()
    shutil.copy(program("split", "-O0"), "wrong/game.debug")
    for place in "wrong/game.debug", "wrong":
        assert re.search("wrong/game.debug has build id [0-9a-f]+, but the game that was profiled has",
                         refusal("symbolicate", "run.glspy", "--symbols", place))
    assert "no executable" in refusal("symbolicate", "run.glspy", "--symbols", SOURCES / "split.c")
    assert "cannot open" in refusal("symbolicate", "run.glspy", "--symbols", "absent")
    assert Path("run.glspy").read_bytes() == recorded and not Path("config").exists()


def test_a_debug_link_and_an_edited_list_of_places_work_unasked(stripped):
    Path("config/glspy").mkdir(parents=True)
    Path("config/glspy/symbol-places").write_bytes(f"\ufeff {Path.cwd()}/my symbols \r\n\r\n/absent\r\n".encode())
    record(stripped, 30)
    assert "heavy" in functions()
    shutil.rmtree("config")
    os.rename("my symbols/deep/any name", "linked.dbg")
    run("objcopy", "--add-gnu-debuglink=linked.dbg", stripped)
    record(stripped, 30)
    assert "heavy" in functions()


def counted(*flags):
    return program("counted", *flags, library(*flags))


@METHODS
@pytest.mark.parametrize("flags", ["-pg", "-finstrument-functions", "-pg -mfentry"])
def test_calls_are_counted_exactly(flags, method):
    if "fentry" in flags and platform.machine() != "x86_64":
        pytest.skip("only x86 has -mfentry")
    record(counted(*flags.split()), 200000, "crash", options=["--counts"], method=method, status=134)
    rows, each = functions(), 5 * 200000
    assert [rows[name]["calls"]
            for name in ("leaf", "twice", "plugin_work", "costly", "run")] == [3 * each, each, each, 25, 5]
    callers = ask("report", "run.glspy", "--function", "leaf")["callers"]
    assert {row["name"]: row["calls"] for row in callers} == {"twice": 2 * each, "run": each}
    assert 10 < rows["costly"]["total_ms_per_call"] < 40 and not Path("gmon.out").exists()
    assert not any("mcount" in name or "cyg_profile" in name for name in rows)
    assert sum(row["self_pct"] for row in ask("report", "run.glspy")["functions"]) == pytest.approx(100, abs=0.5)


def test_inlined_calls_and_reloaded_libraries_are_counted_apart():
    record(program("split", "-finstrument-functions"), 10, options=["--counts"])
    assert [(row["name"], row["calls"])
            for row in ask("report", "run.glspy", "--function", "inlined")["callers"]] == [("middle", 10)]
    plugins = [library("-pg", f"-DNAME={name}_plugin") for name in ("first", "second")]
    Path(record(program("stacks"), *plugins, options=["--counts"]).stdout.strip()).unlink()
    assert min(functions()[f"{name}_plugin"]["calls"] for name in ("first", "second")) > 10


def test_counting_a_plain_build_says_what_is_needed():
    assert "-pg or -finstrument-functions" in record(program("split"), 1, options=["--counts"]).stderr


@pytest.mark.parametrize("flags", ["-O0", "-no-pie", "-static"])
def test_a_gmon_file_has_gprofs_counts(flags):
    built = compile_to("counted", SOURCES / "counted.c", SOURCES / "plugin.c", "-pg", flags)
    run(built, 5000000, "alone")
    answer = ask("report", "gmon.out", built)
    table = re.findall(r"(?m)^ *[\d.]+ +[\d.]+ +([\d.]+) +(?:(\d+) +[\d.]+ +[\d.]+ +)?(\w+)$",
                       run("gprof", "-bp", built).stdout)
    rows = {row["name"]: row for row in answer["functions"]}
    assert {name: int(calls)
            for _, calls, name in table if calls} == {name: row["calls"]
                                                      for name, row in rows.items() if row["calls"]}
    assert rows["leaf"]["calls"] == 15000000 and answer == ask("report", built, "gmon.out")
    callers = ask("report", "gmon.out", built, "--function", "leaf")["callers"]
    assert {row["name"]: row["calls"] for row in callers} == {"twice": 10000000, "run": 5000000}
    if flags == "-static":
        # Here mcount is in the program, and gprof leaves it out too.
        assert answer["overhead_pct"] > 5 and "scaled" in answer["overhead"] and not any("mcount" in name
                                                                                         for name in rows)
        assert sum(row["self_pct"] for row in answer["functions"]) == pytest.approx(100, abs=0.5)
    # Shares differ by more: gprof gives ticks near a function's edge to its neighbour, also those of mcount.
    seconds = next(float(row[0]) for row in table if row[2] == "costly")
    assert rows["costly"]["self_ms"] == pytest.approx(seconds * 1000, abs=15)


def test_a_foreign_or_broken_gmon_file_is_named():
    own = program("split", "-pg")
    run(own, 5)
    assert "without its program" in refusal("report", "gmon.out")
    for other in program("split"), counted("-pg"):
        assert "was not written by this build" in refusal("report", "gmon.out", other)
    assert "no executable" in refusal("report", "gmon.out", SOURCES / "split.c")
    Path("cut.out").write_bytes(Path("gmon.out").read_bytes()[:-3])
    assert "cut off" in refusal("report", "cut.out", own)
