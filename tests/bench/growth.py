"""Each command's time and memory at a usual size and at ten times that. Words after the build choose the jobs."""
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rounds import run

BUILD = Path(sys.argv[1]).resolve()
GLSPY, WORKLOADS = BUILD / "glspy", BUILD / "tests/workloads"
WAITER = Path(__file__).resolve().parents[1] / "profiled/waiter.c"
NOISE = 2  # between two runs of the same job, at worst
OF_ANY_CAPTURE = ["info", "calls", "draws", "outline", "replay --verify", "dump -o last.png", "resources", "lint"]
OF_ANY_PROFILE = ["report", "export --format pprof -o out", "export --format perfetto -o out"]


@dataclass
class Job:
    name: str
    size: int
    record: Callable[[int], list[object]]
    commands: list[str]


def capture(frames: object, program: str, *arguments: int) -> list[object]:
    return ["capture", "--frame", frames, "-o", "job.glspy", "--", WORKLOADS / program, *arguments]


def profile(option: str, *arguments: object) -> list[object]:
    return ["profile", option, "-o", "job.glspy", "--", "./waiter", *arguments]


JOBS = [
    Job("draws", 2000, lambda draws: capture(1, "drawstorm", 3, draws),
        [*OF_ANY_CAPTURE, "why", "time --runs 1", "pixel 160 120", "export --format c -o source",
         "dump --draw all -o pictures"]),
    Job("frames", 1000, lambda frames: capture("all", "hoard", frames, 100),
        [*OF_ANY_CAPTURE, "why", "time --runs 1"]),
    Job("objects", 10000, lambda objects: capture(1, "hoard", 3, objects),
        [*OF_ANY_CAPTURE, "why", "state --draw 99", "export --format c -o source"]),
    Job("MiB", 200, lambda mib: capture(1, "hoard", 3, 0, mib), [*OF_ANY_CAPTURE, "why"]),
    Job("samples", 10000, lambda samples: profile("--rate=10000", "work", samples * 50000), OF_ANY_PROFILE),
    Job("waits", 20000, lambda waits: profile("--threads", "waits", waits, 1000), [*OF_ANY_PROFILE, "threads"]),
]


def costs(job: Job, size: int) -> list[dict[str, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run("cc", "-O2", "-g", "-pthread", WAITER, "-o", "waiter")
        return [run(GLSPY, *job.record(size))[1],
                *(run(GLSPY, name, "job.glspy", *rest)[1] for name, *rest in map(str.split, job.commands))]


def long_recording() -> None:
    """The program's resident memory early and late in a capture of every call."""
    seconds = int(os.environ.get("RECORD_SECONDS", 600))
    env = os.environ | {"EGL_PLATFORM": "surfaceless", "LD_PRELOAD": str(BUILD / "libglspy.so"), "GLSPY_QUIET": "1",
                        "GLSPY_CAPTURE": "all", "GLSPY_OUT": "/dev/null"}
    with subprocess.Popen([WORKLOADS / "streaming", "9999999"], env=env) as process:
        sizes = []
        for _ in range(10):
            time.sleep(seconds / 10)
            sizes.append(int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * resource.getpagesize() >> 20)
        process.kill()
    print(f"Recording the streaming workload, MiB after each {seconds / 10:g} s: {sizes}")


def main() -> None:
    too_fast = 0
    print("| Job | Command | CPU seconds | MiB |\n|---|---|---|---|")
    for job in (job for job in JOBS if job.name in sys.argv[2:] or not sys.argv[2:]):
        for command, usual, large in zip([job.record(1)[0], *job.commands], costs(job, job.size),
                                         costs(job, 10 * job.size)):
            outgrows = any(large[figure] > 10 * NOISE * usual[figure] for figure in ("cpu_seconds", "rss_mib"))
            too_fast += outgrows
            print(
                f"| {job.size:,} → {10 * job.size:,} {job.name} | `{command}`{' outgrows its job' * outgrows} | "
                f"{usual['cpu_seconds']:.2f} → {large['cpu_seconds']:.2f} | "
                f"{usual['rss_mib']:.0f} → {large['rss_mib']:.0f} |",
                flush=True)
    if "recording" in sys.argv[2:] or not sys.argv[2:]:
        long_recording()
    sys.exit(too_fast > 0)


if __name__ == "__main__":
    main()
