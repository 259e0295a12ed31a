"""The scenes under the shim, on boards' own drivers. Debian 13's drm-shim fakes the kernel's side of each GPU, so the
driver runs with its real extensions, errors, compiler and performance warnings, and draws nothing. `make test-drivers`
prepares it."""
import collections
import functools
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from support import BOARDS, BUILD, ROOT, ask  # noqa: E402

FOLDER = BUILD / "boards/drivers"
MACHINE, QEMU = BOARDS["arm64"]
# The fake kernel, the settings that choose the GPU and print its warnings, and what the driver must then call itself.
GPUS = {
    "mali-g52": ("panfrost", {"PAN_MESA_DEBUG": "perf"}, "Mali-G52"),
    # This fake kernel signals no fence, so the timer's test would choose fences and then wait for each.
    "adreno-630": ("freedreno", {"FD_GPU_ID": "630", "FD_MESA_DEBUG": "perf", "GLSPY_GPU_TIMER": "timestamps"},
                   "FD630"),
    "videocore-6": ("v3d", {"V3D_DEBUG": "perf"}, "V3D 4.2"),
    "videocore-4": ("vc4", {"VC4_DEBUG": "perf"}, "V3D 2.1"),
}
# Each override, in groups whose members do not hide each other. A run takes about 20 s.
OVERRIDES = ["tex2x2,no-blend,no-clear", "no-filter,one-primitive,no-uploads", "null-fs,null-viewport,no-vsync",
             "no-draws"]
WAIT_FOR_EVER = {("adreno-630", "syncs")}
# memory_objects would leave its marks on every later capture of the process.
SCENES = sorted({path.stem for path in FOLDER.glob("scenes/*.so") if (ROOT / f"tests/scenes/{path.stem}.c").exists()}
                - {"memory_objects"})


def run_scenes(gpu, scenes, settings):
    """Maps each scene to the lines that it printed, which also say how it ended. `settings` are the shim's; with
    None there is no shim. A scene that crashes or hangs does not stop the others."""
    kernel, choice, renderer = GPUS[gpu]
    libraries = [] if settings is None else [BUILD / "boards/arm64/libglspy.so"]
    libraries.append(f"/usr/lib/{MACHINE}/lib{kernel}_noop_drm_shim.so")
    env = {"PATH": os.environ["PATH"], "EGL_PLATFORM": "surfaceless", "GALLIUM_THREAD": "0", "MESA_DEBUG": "1",
           "MESA_SHADER_CACHE_DISABLE": "true", "GLSPY_QUIET": "1", "GLSPY_RUNTIME_DIR": str(FOLDER / "run")}
    lines = {}
    while left := [FOLDER / f"scenes/{name}.so" for name in scenes if name not in lines]:
        done = subprocess.run(["timeout", "600", QEMU, "-L", FOLDER / "root", "-E",
                               "LD_PRELOAD=" + ":".join(map(str, libraries)), FOLDER / "scene_runner", *left],
                              env=env | choice | (settings or {}), stderr=subprocess.PIPE, text=True, errors="replace")
        text = re.sub(r"(?m)(?<=.)(-- ran)$", r"\n\1", done.stderr)  # some of v3d's warnings end no line
        start, *parts = re.split(r"(?m)^== ", text)
        assert renderer in start and parts, done.stderr
        lines |= {name: rest for name, *rest in map(str.splitlines, parts)}
        if done.returncode != 0:
            lines[parts[-1].split()[0]].append(f"-- the process ended with {done.returncode}")
    return lines


def ending(lines):
    return [line for line in lines if line.startswith("-- ")][-1]


@functools.cache
def without_shim(gpu):
    """Only the scenes that the driver can run."""
    runs = run_scenes(gpu, [name for name in SCENES if (gpu, name) not in WAIT_FOR_EVER], None)
    runs = {name: lines for name, lines in runs.items() if ending(lines) == "-- ran"}
    assert len(runs) >= 25
    return runs


def added_lines(gpu, settings, pattern):
    """Runs the scenes under the shim, demands that they end as without it, and gives each one's matching lines beyond
    those that it prints by itself."""
    def matching(lines):
        return collections.Counter(re.sub(r"0x\w+|\d+", "N", line) for line in lines if re.search(pattern, line))

    native = without_shim(gpu)
    runs = run_scenes(gpu, native, settings)
    assert {name: lines[-3:] for name, lines in runs.items() if ending(lines) != "-- ran"} == {}
    added = {name: dict(matching(lines) - matching(native[name])) for name, lines in runs.items()}
    return {name: lines for name, lines in added.items() if lines}


SEEN_ERRORS = r"^GL error|^glspy: (?!\S+ did not reach)"
ALL_ERRORS = rf"{SEEN_ERRORS}|GL_INVALID|GL_OUT_OF_MEMORY"
# The fake kernels of panfrost and v3d cannot export a fence, and vc4's cannot wait for one. On freedreno's no query
# ever completes, so each is still busy when the shim collects it at the context's end.
NOT_FROM_FAKE_KERNEL = r"^(?!DRM_SHIM: |.*export failed|.*fd_acc_get_query_result: a busy)."


def for_each_gpu(test):
    """One worker takes all of a GPU's tests, so that it runs the scenes without the shim only once."""
    return pytest.mark.parametrize("gpu", [pytest.param(gpu, marks=pytest.mark.xdist_group(gpu)) for gpu in GPUS])(test)


@for_each_gpu
def test_the_idle_shim_adds_no_error_and_no_performance_warning(gpu):
    assert added_lines(gpu, {}, NOT_FROM_FAKE_KERNEL) == {}


@for_each_gpu
def test_a_capture_with_the_hud_shows_no_error_and_gets_the_known_marks(gpu, tmp_path):
    """A read-back tries ways that may fail, so only the errors that reach the scene count."""
    assert added_lines(gpu, {"CAPTURE_TO": str(tmp_path), "GLSPY_HUD": "1"}, SEEN_ERRORS) == {}
    marks = {f"{name}: {mark['fidelity']}: {re.sub(r' [0-9]+$', '', mark['subject'])}: {mark['reason']}"
             for name in without_shim(gpu) for mark in ask("info", tmp_path / f"{name}.glspy")["marks"]}
    # On the Adreno, which draws nothing here, this scene's samples read back as exact in some runs and not in others.
    marks = {mark for mark in marks if not mark.startswith("multisample_depth_stencil: approximate")}
    (tmp_path / "marks.txt").write_text("".join(f"{mark}\n" for mark in sorted(marks)))
    assert marks == set((ROOT / f"tests/boards/marks/{gpu}.txt").read_text().splitlines()), tmp_path / "marks.txt"


@pytest.mark.parametrize("overrides", OVERRIDES)
@for_each_gpu
def test_overrides_raise_no_error(gpu, overrides):
    assert added_lines(gpu, {"GLSPY_OVERRIDE": overrides}, ALL_ERRORS) == {}
