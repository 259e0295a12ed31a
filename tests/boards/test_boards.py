"""The shim, cross-built and run under qemu on Debian's Mesa for each ARM. `make boards` prepares both."""
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from support import BOARDS, BUILD, ROOT, ask, run, verify  # noqa: E402

# Each has something that is as wide as a pointer: offsets, lists of them, handles, sizes, or the way into the shim.
SCENES = ["client_arrays", "es2_multi_draw", "map_ranges", "syncs", "egl_image", "indirect_draws", "dlopen_only",
          "proc_address"]


@pytest.fixture(autouse=True)
def headless(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EGL_PLATFORM", "surfaceless")
    monkeypatch.setenv("XDG_CACHE_HOME", str(BUILD / "boards/cache"))


def on_board(board, source, *layers, status=0, **variables):
    machine, qemu = BOARDS[board]
    root = BUILD / "boards" / board / "root"
    libraries = root / "usr/lib" / machine
    run(f"{machine}-gcc", "-O1", "-funwind-tables", source, "-o", "program", f"-L{libraries}",
        f"-Wl,-rpath-link,{libraries}",
        "-Wl,--as-needed,--allow-shlib-undefined", "-l:libEGL.so.1", "-l:libGLESv2.so.2", "-lm")
    variables |= {"LD_PRELOAD": ":".join(map(str, [*layers, root.parent / "libglspy.so"])), "LP_NUM_THREADS": 0}
    return run(qemu, "-L", root, *(word for name, value in variables.items() for word in ("-E", f"{name}={value}")),
               "./program", timeout=600, status=status)


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("scene", SCENES)
def test_a_frame_from_a_board_replays_here(board, scene):
    done = on_board(board, ROOT / f"tests/scenes/{scene}.c", GLSPY_CAPTURE=3, GLSPY_OUT="f.glspy", GLSPY_STACKS=1)
    assert "drew 6 frames" in done.stderr
    verify("f.glspy")
    assert ask("stack", "f.glspy", "--draw", 0)["frames"][0]["module"].endswith("program")


@pytest.mark.parametrize("board", BOARDS)
def test_a_library_above_the_shim_still_finds_what_lies_below_itself(board):
    run(f"{BOARDS[board][0]}-gcc", "-O0", "-shared", "-fPIC", ROOT / "tests/layers/swap_counter.c", "-o", "above.so")
    done = on_board(board, ROOT / "tests/probes/staircase.c", Path("above.so").resolve(), GLSPY_CAPTURE="all",
                    GLSPY_OUT="f.glspy")
    assert "swaps 6, draws 42" in done.stderr and verify("f.glspy")["checked"] == 6


@pytest.mark.parametrize("board", BOARDS)
def test_a_crash_on_a_board_keeps_its_calls(board):
    on_board(board, ROOT / "tests/probes/crashing.c", GLSPY_CAPTURE="all", GLSPY_OUT="f.glspy", CRASH="driver",
             HANDLER="_exit", status=5)
    assert ask("calls", "f.glspy")["calls"][-1]["name"] == "glBufferSubData"


@pytest.mark.parametrize("board", BOARDS)
def test_it_needs_only_libc(board):
    needed = run(f"{BOARDS[board][0]}-readelf", "-d", BUILD / "boards" / board / "libglspy.so").stdout
    assert {line.split("[")[1].split(".")[0] for line in needed.splitlines() if "NEEDED" in line} <= \
        {"libc", "ld-linux-aarch64", "ld-linux-armhf"}
