import os
import subprocess
import tempfile
import time

import pytest

pytest.register_assert_rewrite("support", "selection", "steering", "profiling")

from selection import (pytest_addoption, pytest_collection_modifyitems, pytest_configure,  # noqa: E402, F401
                       pytest_sessionfinish, pytest_terminal_summary)
from steering import Steered, started  # noqa: E402
from support import DRIVERS, SANITIZER, built, capture  # noqa: E402

# Mesa and the programs around the shim leak; test_faults.py looks for our own leaks.
SANITIZER_OPTIONS = {"ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1:exitcode=99",
                     "UBSAN_OPTIONS": "print_stacktrace=1:exitcode=99",
                     "TSAN_OPTIONS": "ignore_noninstrumented_modules=1:exitcode=99"}


@pytest.fixture(autouse=True)
def no_sanitizer_report(tmp_path_factory, monkeypatch):
    """A report fails the test even if it comes from a process whose status nobody looks at."""
    folder = tmp_path_factory.mktemp("reports") if SANITIZER else None
    for name, options in SANITIZER_OPTIONS.items() if SANITIZER else ():
        monkeypatch.setenv(name, f"{options}:log_path={folder}/report")
    yield
    assert not SANITIZER or [path.read_text() for path in folder.iterdir()] == []


@pytest.fixture(scope="session", autouse=True)
def headless(tmp_path_factory):
    """No test sees the user's displays, programs, cache or settings."""
    for name in [name for name in os.environ if name.startswith("GLSPY_") or name.endswith("DISPLAY")]:
        del os.environ[name]
    os.environ |= SANITIZER_OPTIONS
    os.environ["EGL_PLATFORM"] = "surfaceless"
    os.environ["STRICT_JSON_KEYS"] = "1"  # reading a key that an answer lacks is fatal; see common/json/json.h
    os.environ["STRICT_STATE_CHANGES"] = "1"  # so is a change that cannot be undone; see common/gl/state/undo.h
    # llvmpipe can free a fence that one of its threads still holds, with or without the shim, which now and then
    # corrupts the heap. Tests that need its threads ask for THREADS.
    os.environ["LP_NUM_THREADS"] = "0"
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("config"))
    # Compiling is most of a short test's time, so the workers of one run share the driver's cache.
    base = tmp_path_factory.getbasetemp()
    os.environ["MESA_SHADER_CACHE_DIR"] = str((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "mesa")
    os.environ["XDG_RUNTIME_DIR"] = str(tmp_path_factory.mktemp("run"))
    # `ps` lists only this worker's programs. The path of pytest's own folders is too long for a socket's name.
    with tempfile.TemporaryDirectory(prefix="glspy-test-") as os.environ["GLSPY_RUNTIME_DIR"]:
        yield


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def x11(headless):
    with subprocess.Popen("Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 640x480x24".split(),
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        yield {"DISPLAY": f":{int(server.stdout.readline())}", "EGL_PLATFORM": "x11"}
        server.terminate()


@pytest.fixture(scope="session")
def wayland(headless):
    socket = os.path.join(os.environ["XDG_RUNTIME_DIR"], "tests")
    with subprocess.Popen("weston --backend=headless-backend.so --socket=tests --no-config --idle-time=0".split(),
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        while not os.path.exists(socket) and server.poll() is None:
            time.sleep(0.02)
        yield {"WAYLAND_DISPLAY": "tests", "EGL_PLATFORM": "wayland"}
        server.terminate()


@pytest.fixture(scope="session")
def staircase(headless, tmp_path_factory):
    """Frame 3 of probes/staircase.c."""
    return capture(3, built("probes", "staircase"), path=tmp_path_factory.mktemp("captures") / "staircase.glspy")


@pytest.fixture(params=["llvmpipe", "zink"])
def steered(request):
    with started(built("probes", "steered"), env=DRIVERS[request.param]) as process:
        yield Steered(process)
