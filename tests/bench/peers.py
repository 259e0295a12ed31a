"""glspy beside the native program and Debian's apitrace, RenderDoc and MangoHud. ROUNDS says how often each runs."""
import contextlib
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from rounds import Failed, Figures, in_turn, measure, ratio, run

ROUNDS = int(os.environ.get("ROUNDS", 9))
BUILD = Path(sys.argv[1]).resolve()
SOURCES = Path(__file__).resolve().parent
GLSPY, DRAWSTORM, STREAMING = BUILD / "glspy", BUILD / "tests/workloads/drawstorm", BUILD / "tests/workloads/streaming"
NOISE_BYTES = {DRAWSTORM: 32 * 64 * 64 * 4, STREAMING: 512 * 512 * 4}  # their random textures
EGLRETRACE = ["env", "WAFFLE_PLATFORM=surfaceless_egl", "eglretrace", "--headless"]
Env = dict[str, str]


def library(name: str) -> str:
    return str(next(Path("/usr/lib").glob(f"*/{name}")))


IDLE = {"LD_PRELOAD": str(BUILD / "libglspy.so")}
RECORDING = IDLE | {"GLSPY_CAPTURE": "all", "GLSPY_OUT": "run.glspy"}
APITRACE = {"LD_PRELOAD": library("apitrace/wrappers/egltrace.so"), "TRACE_FILE": "run.trace"}
TOOLS = {
    "glspy, idle": IDLE,
    "glspy, recording": RECORDING,
    "apitrace": APITRACE,
    "RenderDoc, idle": {"LD_PRELOAD": "librenderdoc.so"},
    "MangoHud": {"LD_PRELOAD": library("mangohud/libMangoHud.so")},
}
ONE_FRAME = IDLE | {"GLSPY_CAPTURE": "6", "GLSPY_OUT": "frame.glspy"}
RENDERDOC_FRAME = {"LD_PRELOAD": "./frame.so:librenderdoc.so", "RENDERDOC_FRAME": "6", "RENDERDOC_OUT": "./frame"}


@contextlib.contextmanager
def x_server() -> Iterator[str]:
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def null_driver(env: Env) -> Figures:
    # Where the null driver's two threads happen to run changes its frame time by half.
    return measure("taskset", "-c", max(os.sched_getaffinity(0)), DRAWSTORM, 100, env=env | {"GALLIUM_NOOP": "1"})


def terrain(display: str, env: Env) -> Figures:
    printed, _ = run("glmark2-es2", "-s", "320x240", "-b", "terrain:nframes=6",
                     env=env | {"DISPLAY": display, "EGL_PLATFORM": "x11"})
    if not (found := re.search(r"FrameTime: ([\d.]+)", printed)):
        raise Failed(printed)
    return {"frame_ms": float(found[1])}


def demo(env: Env) -> Figures:
    return {"frame_ms": measure(BUILD / "glspy-demo", "--frames", 30, env=env)["seconds"] * 1000 / 30}


def runs(workload: Callable[[Env], Figures], env: Env) -> bool:
    """A peer may fail on a workload; glspy may not."""
    try:
        return bool(workload(env))
    except (Failed, ValueError):
        if env["LD_PRELOAD"] == IDLE["LD_PRELOAD"]:
            raise
        return False


def frame_times(display: str) -> None:
    workloads: dict[str, Callable[[Env], Figures]] = {
        "drawstorm": lambda env: measure(DRAWSTORM, 30, env=env),
        "With the null driver": null_driver,
        "With 512 MiB of unused textures": lambda env: measure(DRAWSTORM, 30, 2000, 512, env=env),
        "Streaming": lambda env: measure(STREAMING, 40, env=env),
        "glmark2's terrain": functools.partial(terrain, display),
        "The demo, with its start": demo,
    }
    print(f"| Frame time, against native | {' | '.join(TOOLS)} |\n|---|{'---|' * len(TOOLS)}")
    for title, workload in workloads.items():
        tools: dict[str, Env] = {"native": {}}
        tools |= {name: env for name, env in TOOLS.items() if runs(workload, env)}
        found = in_turn({name: functools.partial(workload, env) for name, env in tools.items()}, ROUNDS)
        cells = [ratio(found[name], found["native"], "frame_ms") if name in found else "fails" for name in TOOLS]
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


def row(title: str, figure: str, target: str) -> None:
    print(f"| {title} | {figure} | {target} |", flush=True)


def instructions_of_ten_frames(env: Env) -> int:
    counts = []
    for frames in 5, 15:
        run("valgrind", "--tool=callgrind", "--callgrind-out-file=counted", DRAWSTORM, frames,
            env=env | {"GALLIUM_NOOP": "1"})
        counts.append(int(re.findall(r"(?m)^summary: (\d+)", Path("counted").read_text())[0]))
    return counts[1] - counts[0]


def stalls() -> None:
    for title, arguments in ("with the unused textures", [12, 2000, 512]), ("of drawstorm", [12]):
        sides = {"native": {}, "RenderDoc": RENDERDOC_FRAME, "glspy": ONE_FRAME}
        found = in_turn({name: functools.partial(measure, DRAWSTORM, *arguments, env=env)
                         for name, env in sides.items()}, ROUNDS)
        ours, theirs = (ratio(found[name], found["native"], "slowest_frame_ms", "frame_ms")
                        for name in ("glspy", "RenderDoc"))
        row(f"The stall of a one-frame capture {title}, in native frames", ours, f"≤ 5×; RenderDoc has {theirs}")


def size_ratio(ours: str, theirs: str, program: Path) -> str:
    return f"{(os.path.getsize(ours) - NOISE_BYTES[program]) / (os.path.getsize(theirs) - NOISE_BYTES[program]):.2f}×"


def one_frame() -> None:
    row("The file for one frame, against RenderDoc's", size_ratio("frame.glspy", "frame_capture.rdc", DRAWSTORM),
        "≤ 0.5×")
    found = in_turn({"glspy": lambda: measure(BUILD / "tests/bench/seeking", "frame.glspy"),
                     "RenderDoc": lambda: measure(sys.executable, SOURCES / "renderdoc_seeking.py",
                                                  "frame_capture.rdc")}, ROUNDS)
    for title, figure, target in (("Opening it, to the first picture", "open_ms", 0.33),
                                  ("A step to the next draw", "next_ms", 0.2), ("Going to any draw", "any_ms", 0.5)):
        row(f"{title}, against RenderDoc", ratio(found["glspy"], found["RenderDoc"], figure), f"≤ {target}×")


def write_pictures(*command: object) -> Figures:
    os.mkdir("pictures")
    _, figures = run(*command)
    written = len(list(Path("pictures").glob("*.png")))
    shutil.rmtree("pictures")
    if written < 2000:
        raise Failed(f"{command[0]} wrote only {written} pictures")
    return figures


def pictures() -> None:
    for env in RECORDING, APITRACE:
        run(DRAWSTORM, 1, env=env)
    found = in_turn({"glspy": lambda: write_pictures(GLSPY, "dump", "run.glspy", "--draw", "all", "-o", "pictures"),
                     "apitrace": lambda: write_pictures(*EGLRETRACE, "-S", "*/draw", "-s", "pictures/", "run.trace")},
                    min(ROUNDS, 3))
    row("A PNG for each of 2,000 draws, against apitrace", ratio(found["glspy"], found["apitrace"], "seconds"),
        "≤ 0.5×")


def whole_run(program: Path) -> None:
    for env in RECORDING, APITRACE:
        run(program, 100, env=env)
    row(f"The file for a run of {program.name}, against apitrace's", size_ratio("run.glspy", "run.trace", program),
        "≤ 0.5×")
    found = in_turn({"glspy": lambda: run(GLSPY, "replay", "run.glspy")[1],
                     "apitrace": lambda: run(*EGLRETRACE, "--benchmark", "run.trace")[1]}, ROUNDS)
    row("Replaying it, against `eglretrace --benchmark`", ratio(found["glspy"], found["apitrace"], "seconds"), "≤ 1×")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        run("cc", "-shared", "-fPIC", SOURCES / "renderdoc_frame.c", "-o", "frame.so")
        with x_server() as display:
            frame_times(display)
        print("\n| Measure | Median (interval) | Target |\n|---|---|---|")
        row("Instructions of a frame, idle, with the null driver",
            f"{instructions_of_ten_frames(IDLE) / instructions_of_ten_frames({}):.3f}×", "≤ 1.05×")
        stalls()
        one_frame()
        pictures()
        whole_run(DRAWSTORM)
        whole_run(STREAMING)


if __name__ == "__main__":
    main()
