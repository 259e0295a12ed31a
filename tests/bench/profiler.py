"""The profiler's cost, as ratios in pairs, and how often `compare` is right."""
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from rounds import median_with_interval

PAIRS = 41
COMPARISONS = 20
SOURCES = Path(__file__).resolve().parents[1] / "profiled"
GLSPY = Path(sys.argv[1]) / "glspy"


def output(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL).stdout


def compiled(name: str, *flags: str) -> str:
    path = f"./{name}{''.join(flags)}"
    output("cc", "-O2", "-g", "-pthread", SOURCES / f"{name}.c", "-o", path, *flags)
    return path


def profiled(*options: str, path: str = "bench.glspy") -> list[object]:
    return [GLSPY, "profile", "-o", path, *options, "--"]


def row(title: str, target: str, measured: Callable[[], float], baseline: Callable[[], float],
        pairs: int = PAIRS) -> None:
    ratios = []
    for pair in range(pairs):
        order = 1 if pair % 2 else -1
        ours, theirs = [side() for side in [measured, baseline][::order]][::order]
        ratios.append(ours / theirs)
    median, low, high = median_with_interval(ratios)
    digits = 4 if median < 0.1 else 3
    print(f"| {title} | {median:.{digits}f}× | {low:.{digits}f}–{high:.{digits}f} | {target and '≤ ' + target} |",
          flush=True)


def against_native(title: str, target: str, options: list[str], *command: object) -> None:
    """The command prints its own time."""
    row(title, target, lambda: float(output(*profiled(*options), *command)), lambda: float(output(*command)))


def size_after(path: str, *command: object) -> float:
    output(*command)
    return os.path.getsize(path)


def measure_costs() -> None:
    waiter, counted = compiled("waiter"), compiled("waiter", "-pg")
    demo = [GLSPY.with_name("glspy-demo"), "--frames", 150]
    work = [waiter, "work", 100000000]
    bare_perf = ["perf", "record", "-o", "perf.data", "-e", "task-clock", "-F", 1000, "--no-buildid", "--no-bpf-event"]
    against_native("Run time, sampled at 1,000 Hz", "1.03×", [], *work)
    against_native("The same by the timer", "1.03×", ["--timer"], *work)
    row("The same by `perf record` without stacks: the floor", "", lambda: float(output(*bare_perf, *work)),
        lambda: float(output(*work)))
    row(
        "The demo's file, against `perf record --call-graph dwarf`", "0.05×",
        lambda: size_after("bench.glspy", *profiled(), *demo),
        lambda: size_after("perf.data", "perf", "record", "-o", "perf.data", "-F", 1000, "--call-graph", "dwarf",
                           "--no-buildid-cache", *demo), 9)
    plain_ns = min(float(output(waiter, "calls", 100000000)) for _ in range(9))
    row("What counting adds to a call, against glibc's `mcount`", "0.5×",
        lambda: float(output(*profiled("--counts"), counted, "calls", 30000000)) - plain_ns,
        lambda: float(output(counted, "calls", 30000000)) - plain_ns)
    against_native("An uncontended lock and unlock", "1.5×", ["--threads"], waiter, "locks", 10000000, "threaded")
    against_native("The same with one thread", "1.5×", ["--threads"], waiter, "locks", 20000000)
    ns_per_step = float(output(waiter, "work", 100000000))
    bare_ns = float(output(waiter, "waits", 20000, 0))
    steps = int(max(0, 100000 - bare_ns) / ns_per_step)
    against_native("Run time with 10,000 waits a second", "1.05×", ["--threads"], waiter, "waits", 10000, steps)


def measure_comparisons() -> None:
    framed = compiled("framed", "-lEGL", "-lGLESv2")
    same = found = 0
    for _ in range(COMPARISONS):
        for path, style in ("a", "usual"), ("b", "usual"), ("c", "slower"):
            output(*profiled(path=path), framed, 500, style)
        answer = json.loads(output(GLSPY, "compare", "--json", "a", "b"))
        same += answer["verdict"] == "no difference"
        if answer["verdict"] != "no difference":
            print(f"{answer['verdict']}: {answer['explanation']}", file=sys.stderr)
        answer = json.loads(output(GLSPY, "compare", "--json", "b", "c"))
        first = answer["functions"][0]
        found += answer["verdict"] == "slower" and first["name"] == "physics" and first["changed"]
    print(f"| Two runs of one program compare as \"no difference\" | {same} of {COMPARISONS} | | ≥ 19 |")
    print(f"| A 20% slowdown is found, and its function named | {found} of {COMPARISONS} | | |")


def main() -> None:
    os.environ["EGL_PLATFORM"] = "surfaceless"
    print("| Measure | Median | 95% interval | Target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        measure_costs()
        measure_comparisons()


if __name__ == "__main__":
    main()
