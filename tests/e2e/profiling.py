"""Builds the programs in tests/profiled as users build theirs, and reads their profiles."""
import contextlib
import functools
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import GLSPY, ROOT, ask, glspy, run

SOURCES = ROOT / "tests/profiled"
FLAGS = ("-O2", "-g", "-pthread", "-Wall", "-Wextra")
GL = ("-lEGL", "-lGLESv2")
builds = tempfile.TemporaryDirectory(prefix="glspy-profiled-")


def compile_to(path, source, *flags):
    frame_pointer = [] if "-pg" in flags else ["-fomit-frame-pointer"]
    run("c++" if str(source).endswith(".cc") else "cc", *FLAGS, *frame_pointer, source, "-o", path, *flags)
    return Path(path).absolute()


@functools.cache
def program(name, *flags):
    """Shared between tests, which must leave it as it is."""
    source = next(SOURCES.glob(f"{name}.c*"))
    return compile_to(Path(tempfile.mkdtemp(dir=builds.name)) / name, source, *flags)


def library(*flags):
    return program("plugin", "-shared", "-fPIC", *flags)


@functools.cache
def allows_perf():
    return ask("profile", "-o", "/dev/null", "--", "true")["method"] == "perf"


def need_perf():
    if not allows_perf():
        pytest.skip("this system refuses perf events")


def glspy_by(method):
    """The command as it runs where perf events are allowed, or refused."""
    if method == "perf":
        need_perf()
    return [GLSPY] if method == "perf" else [program("without_perf"), GLSPY]


METHODS = pytest.mark.parametrize("method", ["perf", "timer"])


def record(*command, options=(), method=None, path="run.glspy", **more):
    done = run(*(glspy_by(method) if method else [GLSPY]), "profile", "-o", path, *options, "--", *command, **more)
    assert not list(Path(path).parent.glob("*.part"))
    return done


def functions(*options, path="run.glspy"):
    return {row["name"]: row for row in ask("report", path, *options)["functions"]}


def paths(*options, path="run.glspy"):
    """The share of each path of the top-down tree."""
    found, names = {}, []
    for row in ask("report", path, "--tree", "top-down", "--min-pct", 0, *options)["tree"]:
        names[row["depth"]:] = [row["name"]]
        found[tuple(names)] = row
    return found


def refusal(*words):
    return glspy(*words, status=2).stderr


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen([str(word) for word in command], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()
