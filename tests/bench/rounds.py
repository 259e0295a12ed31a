"""Running programs in turn, and the median of their ratios. Times drift within seconds, so only neighbours compare."""
import math
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence

Figures = dict[str, float]


class Failed(Exception):
    pass


def run(*command: object, env: Mapping[str, str] | None = None) -> tuple[str, Figures]:
    """What it printed, and its times and peak memory."""
    words = [str(word) for word in command]
    environment = os.environ | {"EGL_PLATFORM": "surfaceless", "GLSPY_QUIET": "1"} | dict(env or {})
    start = time.monotonic()
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as complaints:
        process = subprocess.Popen(words, env=environment, stdout=printed, stderr=complaints)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        figures = {"seconds": time.monotonic() - start, "cpu_seconds": usage.ru_utime + usage.ru_stime,
                   "rss_mib": usage.ru_maxrss / 1024}
        printed.seek(0)
        complaints.seek(0)
        if process.returncode:
            raise Failed(f"{' '.join(words)} failed: {complaints.read()[-500:]}")
        return printed.read(1 << 16), figures


def measure(*command: object, env: Mapping[str, str] | None = None) -> Figures:
    """The same with the names and numbers that it printed."""
    printed, figures = run(*command, env=env)
    words = printed.split()
    return figures | dict(zip(words[::2], map(float, words[1::2])))


def in_turn(sides: Mapping[str, Callable[[], Figures]], rounds: int) -> dict[str, list[Figures]]:
    """Each side once in each round, forwards and backwards by turns."""
    found: dict[str, list[Figures]] = {name: [] for name in sides}
    for number in range(rounds):
        for name in list(sides)[::1 if number % 2 else -1]:
            found[name].append(sides[name]())
    return found


def median_with_interval(values: Sequence[float]) -> tuple[float, float, float]:
    """The median, and the order statistics that hold it 95 times in 100. Of fewer than 9 values, their range."""
    ordered = sorted(values)
    outside = max(0, int((len(values) - 1.96 * math.sqrt(len(values))) / 2) - 1)
    return statistics.median(ordered), ordered[outside], ordered[-1 - outside]


def ratio(ours: Sequence[Figures], theirs: Sequence[Figures], figure: str, their_figure: str = "") -> str:
    ratios = [our[figure] / their[their_figure or figure] for our, their in zip(ours, theirs)]
    return "{:.2f}× ({:.2f}–{:.2f})".format(*median_with_interval(ratios))
