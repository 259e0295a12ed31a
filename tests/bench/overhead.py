"""The shim's cost, as ratios to a run without it. Runs alternate, since frame times drift within seconds."""
import os
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import rounds
from rounds import median_with_interval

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
    # Where the null driver's two threads happen to run changes its frame time by half.
    pinning = ["taskset", "-c", max(os.sched_getaffinity(0))] if NULL_DRIVER.keys() <= env.keys() else []
    return rounds.measure(*pinning, build / "tests/workloads/drawstorm", *arguments, env=env)


def ratios(build: Path, measure: Measure, shim: dict[str, str]) -> list[float]:
    found = []
    for pair in range(PAIRS):
        sides = [(measure.figure, measure.driver | shim), ("frame_ms", measure.driver)]
        order = 1 if pair % 2 else -1
        shimmed, native = [run(build, measure.arguments, env)[figure] for figure, env in sides[::order]][::order]
        found.append(shimmed / native)
    return found


def demo_frame_seconds(build: Path, frames: int, env: dict[str, str]) -> float:
    return rounds.measure(build / "glspy-demo", "--frames", frames, env=env)["seconds"] / frames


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
    for kind in "plain", "compressed":
        command: list[object] = [build / "tests/workloads/hoard", 2, 0, 512, *[kind] * (kind == "compressed")]
        median, low, high = median_with_interval(
            [rounds.measure(*command, env=idle)["rss_mib"] - rounds.measure(*command)["rss_mib"] for _ in range(9)])
        print(f"| Memory added, idle, with 512 MiB of {kind} textures | {median:.0f} MiB | {low:.0f}–{high:.0f} | "
              "≤ 16 MiB |")


if __name__ == "__main__":
    main()
