"""How often `glspy diagnose` names a planted bottleneck, and how often it finds a saving where nothing changed.

verdicts.py BUILD [PATTERN]     PATTERN picks runs by their line, such as 'zink.*busy.*blend'
"""
import collections
import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

DRIVERS: dict[str, dict[str, str]] = {"llvmpipe": {}, "zink": {"GALLIUM_DRIVER": "zink", "LIBGL_ALWAYS_SOFTWARE": "1"}}
KINDS = ["cpu", "draw-calls", "vertex", "fragment", "texture", "upload"]
Scene = tuple[str, list[str], dict[str, str]]  # the right verdict, the command, its environment


@contextlib.contextmanager
def running(*command: str, env: dict[str, str] | None = None) -> Iterator[None]:
    with subprocess.Popen(command, env=os.environ | (env or {}), stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


@contextlib.contextmanager
def compositor() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        env = {"XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "bench", "EGL_PLATFORM": "wayland"}
        with running(*"weston --backend=headless-backend.so --socket=bench --no-config --idle-time=0".split(), env=env):
            while not Path(folder, "bench").exists():
                time.sleep(0.05)
            yield env


def scenes(build: Path, wayland: dict[str, str] | None) -> Iterator[Scene]:
    workloads, headless = build / "tests/workloads", {"EGL_PLATFORM": "surfaceless"}
    for kind in KINDS:
        yield kind, [str(workloads / "planted"), kind, "1000000"], headless
    for kind in [*KINDS, "blend", "sync"]:
        yield kind, [str(build / "glspy-demo"), "--plant", kind], headless
    for style in subprocess.check_output([workloads / "bottlenecks"], text=True).split():
        yield style.split(".")[0], [str(workloads / "bottlenecks"), style], headless
    for command in [[str(workloads / "paced"), "idle"], [str(workloads / "paced"), "busy"], ["weston-simple-egl"]]:
        if wayland:
            yield "vsync", command, wayland


def diagnose(build: Path, command: list[str], env: dict[str, str]) -> Any:
    done = subprocess.run([build / "glspy", "diagnose", "--json", "--", *command], env=os.environ | env,
                          capture_output=True)
    return {"bound": "failed", "experiments": [], "seconds": 0} | json.loads(done.stdout)


def main() -> None:
    build, pattern = Path(sys.argv[1]), "".join(sys.argv[2:])
    tally: collections.Counter[str] = collections.Counter()
    with compositor() as wayland:
        for driver, driver_env in DRIVERS.items():
            for neighbour in ["quiet", "busy"]:
                # zink over a software Vulkan driver never waits for the compositor.
                for right, command, env in scenes(build, wayland if driver == "llvmpipe" else None):
                    name = f"{driver} {neighbour} {' '.join([Path(command[0]).name, *command[1:]])}"
                    if not re.search(pattern, name):
                        continue
                    with running("sh", "-c", "while :; do :; done" if neighbour == "busy" else ":"):
                        answer = diagnose(build, command, env | driver_env)
                    outcome = {right: "right", "inconclusive": "inconclusive"}.get(answer["bound"], "wrong")
                    tally.update(["runs", outcome])
                    tally["savings"] += any(one["saves"] for one in answer["experiments"] if one["name"] == "nothing")
                    print(f"{name:<50} {answer['bound']:<13}{answer['seconds']:3.0f} s",
                          "" if outcome == "right" else answer.get("explanation") or answer["error"], flush=True)
    print(f"Of {tally['runs']} verdicts, {tally['right']} are right, {tally['inconclusive']} inconclusive and "
          f"{tally['wrong']} wrong. The experiment that changes nothing saved in {tally['savings']}.")


if __name__ == "__main__":
    main()
