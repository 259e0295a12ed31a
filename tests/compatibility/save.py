"""Saves a file of each kind, with its answers, into a new folder here. Run it once for each version of the format,
after `make test boards`, with tests/e2e on PYTHONPATH."""
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from support import BOARDS, BUILD, ROOT, ask, built, run

OF_CAPTURE = [["info"], ["draws"], ["outline"], ["replay", "--verify"]]
OF_FRAME = [*OF_CAPTURE, ["calls"], ["shader", "--draw", "1"], ["resources"], ["why", "--draw", "1"],
            ["pixel", "4", "4"]]
OF_PROFILE = [["info"], ["report", "--top", "8", "--tree", "top-down", "--min-pct", "10"]]
# These tell of the machine that asks, or are prose, which may be improved.
LEFT_OUT = {"renderer", "ms_per_frame", "hints", "explanation", "advice", "overhead"}


def kept(value):
    if isinstance(value, dict):
        return {key: kept(item) for key, item in value.items() if key not in LEFT_OUT}
    return list(map(kept, value)) if isinstance(value, list) else value


def save(folder, name, questions):
    shutil.copy("f.glspy", folder / f"{name}.glspy")
    lines = [json.dumps([words, kept(ask(words[0], "f.glspy", *words[1:]))]) + "\n" for words in questions]
    (folder / f"{name}.jsonl").write_text("".join(lines))
    os.remove("f.glspy")


def own(*words, **options):
    run("./glspy", words[0], "-o", "f.glspy", *words[1:], **options)


def compile_here(source, *flags, compiler="cc"):
    run(compiler, "-O2", "-g", f"-fdebug-prefix-map={ROOT}=.", "-pthread", ROOT / "tests" / source, "-o",
        Path(source).stem, *flags)


def save_all(folder):
    # A file names its program and libraries, so all run from a folder that says nothing of this machine.
    for path in BUILD / "glspy", *BUILD.glob("libglspy*.so"), *(built("probes", name)
                                                                for name in ("staircase", "hitches", "crashing")):
        run("strip", "--strip-debug", path, "-o", path.name)
    own("capture", "--frame", 3, "--stacks", "--", shutil.copy("staircase", "./gone"))
    os.remove("gone")  # later builds will not find the program either
    save(folder, "frame", OF_FRAME)
    own("capture", "--frame", "all", "--", "./staircase")
    save(folder, "run", OF_CAPTURE)
    own("capture", "--when-slower-than", 900, "--", "./hitches")
    save(folder, "hitch", OF_CAPTURE)
    own("capture", "--frame", "all", "--", "./crashing", env={"CRASH": "driver"}, status=139)
    save(folder, "crash", [*OF_CAPTURE, ["calls", "--frame", "3"]])
    compile_here("probes/gradient.c", "-lEGL", "-lGLESv2")
    own("capture", "--frame", 3, "--", "./gradient")
    save(folder, "filtered", OF_CAPTURE)
    compile_here("profiled/loader.c", "-lEGL", "-lGLESv2")
    own("profile", "--threads", "--", "./loader")
    save(folder, "threads", [*OF_PROFILE, ["threads", "--top", "3"], ["report", "--slowest", "--top", "3"]])
    compile_here("profiled/split.c", "-pg")
    own("profile", "--timer", "--counts", "--", "./split", 200)
    save(folder, "counts", OF_PROFILE)
    for board, (machine, qemu) in BOARDS.items():
        root = BUILD / "boards" / board / "root"
        compile_here("probes/staircase.c", f"-L{root}/usr/lib/{machine}", "-Wl,--allow-shlib-undefined",
                     "-l:libEGL.so.1",
                     "-l:libGLESv2.so.2", compiler=f"{machine}-gcc")
        run(qemu, "-L", root, "-E", f"LD_PRELOAD={root.parent}/libglspy.so", "./staircase",
            env={"GLSPY_CAPTURE": "3", "GLSPY_OUT": "f.glspy"})
        save(folder, board, OF_FRAME)


def main():
    folder = ROOT / "tests/compatibility" / sys.argv[1]
    folder.mkdir()
    os.environ |= {"EGL_PLATFORM": "surfaceless", "LP_NUM_THREADS": "0"}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        save_all(folder)


if __name__ == "__main__":
    main()
