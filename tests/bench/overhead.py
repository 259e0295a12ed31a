"""The shim's cost, as ratios to a run without it. Runs alternate, since frame times drift within seconds."""
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

PAIRS = 41
NULL_DRIVER = {"GALLIUM_NOOP": "1"}


@dataclass
class Measure:
    title: str
    target: float
    arguments: list[int]  # of drawstorm: frames, draws, MiB of unused textures
    driver: dict[str, str] = field(default_factory=dict)
    frames_captured: str = ""
    figure: str = "frame_ms"


MEASURES = [
    Measure("Frame time, idle, on llvmpipe", 1.05, [40]),
    Measure("Frame time, idle, with the null driver", 1.05, [200], NULL_DRIVER),
    Measure("Frame time while recording every call", 1.3, [40], frames_captured="all"),
    Measure("Slowest frame while one is captured", 5, [12], frames_captured="6", figure="slowest_frame_ms"),
]


def run(build: Path, arguments: list[int], env: dict[str, str]) -> dict[str, float]:
    """What drawstorm prints, and its peak memory as rss_mib."""
    command = [str(word) for word in (build / "tests/workloads/drawstorm", *arguments)]
    # Where the null driver's two threads happen to run changes its frame time by half.
    pinning = ["taskset", "-c", str(max(os.sched_getaffinity(0)))] if NULL_DRIVER.keys() <= env.keys() else []
    with subprocess.Popen(pinning + command, env=os.environ | {"EGL_PLATFORM": "surfaceless"} | env, text=True,
                          stdout=subprocess.PIPE) as process:
        assert process.stdout
        words = process.stdout.read().split()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return dict(zip(words[::2], map(float, words[1::2]))) | {"rss_mib": usage.ru_maxrss / 1024}


def median_with_interval(values: list[float]) -> tuple[float, float, float]:
    """The median, and the order statistics that hold it 95 times in 100."""
    ordered = sorted(values)
    outside = int((len(values) - 1.96 * math.sqrt(len(values))) / 2) - 1
    return statistics.median(ordered), ordered[outside], ordered[-1 - outside]


def ratios(build: Path, measure: Measure, shim: dict[str, str]) -> list[float]:
    found = []
    for pair in range(PAIRS):
        sides = [(measure.figure, measure.driver | shim), ("frame_ms", measure.driver)]
        order = 1 if pair % 2 else -1
        shimmed, native = [run(build, measure.arguments, env)[figure] for figure, env in sides[::order]][::order]
        found.append(shimmed / native)
    return found


def demo_frame_seconds(build: Path, frames: int, env: dict[str, str]) -> float:
    start = time.monotonic()
    subprocess.run([build / "glspy-demo", "--frames", str(frames)], env=os.environ | env, check=True)
    return (time.monotonic() - start) / frames


def hud_ratios(build: Path, idle: dict[str, str]) -> list[float]:
    """The HUD's cost is far below the noise of a full frame, so it is measured on empty ones."""
    empty = idle | {"GLSPY_OVERRIDE": "no-draws"}
    return [1 + (demo_frame_seconds(build, 1000, empty | {"GLSPY_HUD": "1"}) - demo_frame_seconds(build, 1000, empty)) /
            demo_frame_seconds(build, 100, {}) for _ in range(9)]


def main() -> None:
    build = Path(sys.argv[1])
    idle = {"LD_PRELOAD": str(build / "libglspy.so"), "GLSPY_QUIET": "1"}
    print("| Measure | Median | 95% interval | Target |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for measure in MEASURES:
            shim = idle | {"GLSPY_CAPTURE": measure.frames_captured, "GLSPY_OUT": f"{scratch}/bench.glspy"}
            median, low, high = median_with_interval(ratios(build, measure, shim))
            print(f"| {measure.title} | {median:.2f}× | {low:.2f}–{high:.2f} | ≤ {measure.target}× |", flush=True)
    median, low, high = median_with_interval(hud_ratios(build, idle))
    print(f"| The demo's frame time with the HUD | {median:.3f}× | {low:.3f}–{high:.3f} | ≤ 1.03× |")
    added = [run(build, [20, 2000, 512], idle)["rss_mib"] - run(build, [20, 2000, 512], {})["rss_mib"]
             for _ in range(9)]
    median, low, high = median_with_interval(added)
    print(f"| Memory added, idle, with 512 MiB of textures | {median:.0f} MiB | {low:.0f}–{high:.0f} | ≤ 16 MiB |")


if __name__ == "__main__":
    main()
