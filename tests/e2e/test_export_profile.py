"""Each format is read back by the tool that it is for. speedscope, a web page, is in tests/browser."""
import json
import re
import shutil
from pathlib import Path

import pytest

from profiling import GL, functions, library, program, record, refusal
from support import THREADS, ask, glspy, run

FLAMEGRAPH = "/usr/share/perl5/Devel/NYTProf/flamegraph.pl"


@pytest.fixture(scope="module")
def stacks(tmp_path_factory):
    path = tmp_path_factory.mktemp("stacks") / "stacks.glspy"
    plugins = [library(f"-DNAME={name}_plugin") for name in ("first", "second")]
    Path(record(program("stacks"), *plugins, path=path).stdout.strip()).unlink()
    return path


def test_flamegraph_draws_the_folded_stacks(stacks):
    glspy("export", stacks, "--format", "folded", "-o", "out.txt")
    drawn = run("perl", FLAMEGRAPH, "out.txt")
    totals = {
        name: float(share)
        for name, share in re.findall(r"<title>(.*?) \([\d,]+ samples, ([\d.]+)%\)", drawn.stdout)
    }
    assert drawn.stderr == "" and totals["all"] == 100
    rows = functions(path=stacks)
    for name in "through_libc", "demo::physics::step", "call_jit_code":
        assert totals[name] == pytest.approx(rows[name]["total_pct"], abs=0.2)
    assert "script: (b)count down(/b): now" in totals


def test_pprof_finds_the_same_times_lines_and_threads():
    record(program("split"), 100, 1)
    glspy("export", "run.glspy", "--format", "pprof", "-o", "out.pb.gz")

    def pprof(*options):
        return run("go", "tool", "pprof", "-unit=ms", *options, "out.pb.gz", env={"HOME": str(Path.cwd())}).stdout

    def flat(*options):
        return {
            name: float(ms)
            for ms, name in re.findall(r"(?m)^ *([\d.]+)ms .*% +(\w+)(?: \(inline\))?$", pprof("-top", *options))
        }

    for name, row in functions().items():
        if name in ("heavy", "inlined", "light"):
            assert flat()[name] == pytest.approx(row["self_ms"], abs=0.01)
    assert flat("-tagfocus=thread=worker-0")["heavy"] == pytest.approx(
        functions("--thread", "worker-0")["heavy"]["self_ms"], abs=0.01)
    assert re.search(r"ms +\d+: +WORK\(unit \* 4\)", pprof("-list=heavy")) and "File: split" in pprof("-top")


def trace_of(path, *options):
    glspy("export", path, "--format", "perfetto", "-o", "out.json", *options)
    events = json.loads(Path("out.json").read_text())["traceEvents"]
    names = {(event["pid"], event["tid"]): event["args"]["name"] for event in events if event["name"] == "thread_name"}
    tracks = {}
    for event in events:
        if event["ph"] == "X":
            tracks.setdefault((event["pid"], event["tid"]), []).append(event)
    # Perfetto drops a slice that neither nests in nor follows the one before.
    for slices in tracks.values():
        ends = []
        spans = [(round(e["ts"] * 1000), -round(e["ts"] * 1000) - round(e["dur"] * 1000)) for e in slices]
        for start, end in sorted(spans):
            ends = [other for other in ends if other > start]
            assert not ends or -end <= ends[-1]
            ends.append(-end)
    return events, tracks, {names[track]: slices for track, slices in reversed(tracks.items())}


def test_a_trace_has_frames_gpu_time_calls_threads_and_wake_ups():
    record(program("loader", *GL), "gpu", options=["--threads", "--gl-calls"], env=THREADS)
    events, tracks, named = trace_of("run.glspy")
    assert [event["name"] for event in named["Frames"]] == [f"frame {number}" for number in range(40)]
    assert len(named["GPU (placed approximately)"]) >= 38 and any(event["name"] == "GPU time" for event in events)
    assert sum(event["name"] == "glDrawArrays" for event in named["loader: GL calls"]) == 40
    assert {"running", "waiting"} <= {event["cat"] for event in named["llvmpipe-0"]}
    arrows = [event for event in events if event["ph"] in "sf"]
    assert len(arrows) > 40 and all(
        any(e["ts"] <= arrow["ts"] <= e["ts"] + e["dur"] + 0.3 for e in tracks[arrow["pid"], arrow["tid"]])
        for arrow in arrows[:200])
    assert [event["name"] for event in trace_of("run.glspy", "--frame", "3-4")[2]["Frames"]] == ["frame 3", "frame 4"]


def test_a_captures_trace_has_its_calls_in_order(staircase):
    calls = trace_of(staircase)[2]["GL calls (in order, not timed)"]
    assert [event["args"]["text"] for event in calls] == [call["text"] for call in ask("calls", staircase)["calls"]]


def test_a_format_that_does_not_fit_is_refused(stacks, staircase):
    assert "no CPU samples" in refusal("export", staircase, "--format", "pprof", "-o", "out")
    assert "is a profile" in refusal("export", stacks, "--format", "c", "-o", "out")
    assert "does not apply" in refusal("export", stacks, "--format", "folded", "--size", 3, "-o", "out")
    shutil.copy(stacks, "own.glspy")
    assert "file itself" in refusal("export", "own.glspy", "--format", "folded", "-o", "./own.glspy")
    assert "main;" in glspy("export", stacks, "--format", "folded", "-o", "/dev/stdout").stdout
