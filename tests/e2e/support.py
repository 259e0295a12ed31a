"""Runs the built programs, and reads their pictures."""
import csv
import json
import os
import re
import subprocess
from pathlib import Path

import numpy
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))
# The path of a sanitizer's runtime. Programs that get a sanitized shim must load that first.
SANITIZER = os.environ.get("SANITIZER", "")
GLSPY = BUILD / ("glspy-preloading" if SANITIZER else "glspy")
SHIM = BUILD / "libglspy.so"
REGISTRY = "/usr/lib/python3/dist-packages/glad/files/gl.xml"
UNSUPPORTED = 77
# By Debian's name for each ARM: the compiler's prefix and the emulator.
BOARDS = {name: rest for name, *rest in map(str.split, (ROOT / "tests/boards/boards.txt").read_text().splitlines())}

DRIVERS = {
    "llvmpipe": {},
    "zink": {"GALLIUM_DRIVER": "zink", "LIBGL_ALWAYS_SOFTWARE": "1"},
    "es2": {"MESA_GLES_VERSION_OVERRIDE": "2.0"},
}
THREADS = {"LP_NUM_THREADS": "2"}


def without(*extensions):
    return {"MESA_EXTENSION_OVERRIDE": " ".join(f"-GL_{name}" for name in extensions)}


# What a board with nothing but the core of its version offers for reading back.
NO_READ_EXTENSIONS = ("NV_read_depth", "NV_read_stencil", "NV_read_depth_stencil")
DRIVERS["bare-es2"] = DRIVERS["es2"] | without(*NO_READ_EXTENSIONS, "EXT_map_buffer_range", "OES_fbo_render_mipmap")
DRIVERS["bare-es3"] = without(*NO_READ_EXTENSIONS)


def built(folder, name):
    return BUILD / "tests" / folder / name


def preload(*libraries):
    return {"LD_PRELOAD": ":".join(str(library) for library in (SANITIZER, *libraries) if library)}


def run(*command, env=None, status=0, timeout=120, **options):
    """Skips the test if the program says that the driver lacks something. A `status` of None takes any."""
    done = subprocess.run([str(word) for word in command], env={**os.environ, **(env or {})}, capture_output=True,
                          text=True, errors="replace", timeout=timeout, **options)
    if done.returncode == UNSUPPORTED:
        pytest.skip(done.stderr.strip().splitlines()[0])
    assert status is None or done.returncode == status, f"{done.args}\n{done.stdout}\n{done.stderr}"
    return done


def glspy(*words, **options):
    return run(GLSPY, *words, **options)


def ask(command, *words, **options):
    return json.loads(glspy(command, "--json", *words, **options).stdout)


def capture(frames, *command, env=None, options=(), path="frame.glspy"):
    glspy("capture", "--frame", frames, "-o", path, *options, "--", *command, env=env)
    return Path(path)


def verify(path, env=None, marks=()):
    """Demands an exact replay, with no mark whose fidelity is not among `marks`."""
    answer = ask("replay", path, "--verify", env=env)
    assert answer["checked"] > 0 and answer["mismatched"] == 0
    assert answer["warnings"] == []
    assert [mark for mark in answer["marks"] if mark["fidelity"] not in marks] == []
    return answer


def read_picture(path):
    return numpy.asarray(Image.open(path))


def dump(path, *options, env=None):
    glspy("dump", path, "-o", "dump.png", *options, env=env)
    return read_picture("dump.png")


def scene_picture(program, frame, env=None):
    run(program, env={**(env or {}), "SCENE_DUMP": str(frame), "SCENE_OUT": "own.rgba"})
    return numpy.fromfile("own.rgba", numpy.uint8).reshape(64, 64, 4)


def shape_picture(*command, frame, env=None):
    run(*command, env={**(env or {}), "SHAPE_DUMP": str(frame), "SHAPE_OUT": "own.ppm"})
    return read_picture("own.ppm")


def scene_versions():
    return {source.stem: int(re.search(r"#define SCENE_ES (\d+)", source.read_text())[1])
            for source in sorted((ROOT / "tests/scenes").glob("*.c"))}


def messages(done):
    """The lines that glspy began."""
    return [line for line in done.stderr.splitlines() if line.startswith("glspy: ")]


def log_rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))
