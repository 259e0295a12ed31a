"""Fills each fuzzer's corpus with inputs that glspy takes."""
import os
import struct
import sys
from pathlib import Path

from fileformat import PROFILE, read_chunks
from support import ROOT, built, capture, run

SCENES = ["client_arrays", "es2_multi_draw", "debug_output", "egl_image", "map_ranges", "pipelines", "two_contexts",
          "depth_stencil_targets", "syncs", "transform_feedback"]


def add(fuzzer, name, data):
    Path("corpus", fuzzer).mkdir(parents=True, exist_ok=True)
    Path("corpus", fuzzer, name).write_bytes(data)


def add_file(path):
    chunks = read_chunks(path)
    fuzzer = "profile" if any(kind == PROFILE for kind, _ in chunks) else "capture"
    add(fuzzer, path.name, path.read_bytes())
    add(fuzzer, path.stem,
        b"CHUNK".join(bytes([kind, 0]) + payload[:64 if kind == 17 else None] for kind, payload in chunks))


def main():
    os.chdir(sys.argv[1])
    os.environ["EGL_PLATFORM"] = "surfaceless"
    for path in (ROOT / "tests/compatibility").glob("*/*.glspy"):
        add_file(path)
    for scene in SCENES:
        add_file(capture(3, built("scenes", scene), path=f"{scene}.glspy"))
    run("cc", "-O1", "-g", "-pg", "-pthread", ROOT / "tests/profiled/split.c", "-o", "gmon-program")
    run("./gmon-program", 100)
    add("gmon", "split", Path("gmon.out").read_bytes())
    for kind in range(13):
        add("control", f"request{kind}", struct.pack("<BIIQ", 16, 1, kind, 1) + b"#version 300 es\n")
    add("control", "programs", struct.pack("<BII", 8, 1, 0) + b"\1\1label\0\x0a\0\xb0\x96\2\0main\0\0")
    add("control", "log", struct.pack("<BII", 8, 1, 2) + b"0:2(1): error: syntax\nERROR: 0:3: 'x'\n")


if __name__ == "__main__":
    main()
