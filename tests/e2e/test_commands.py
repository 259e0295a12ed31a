"""Bad input gets one line with the cause and the way out; and the commands that need no capture."""
import json
import random
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from support import BUILD, GLSPY, REGISTRY, ROOT, SHIM, ask, built, capture, glspy, messages, preload, read_picture, \
    run, verify

PROGRAM = built("probes", "staircase")
NO_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/none"}


@pytest.mark.parametrize("words, cause", [
    ("frobnicate", "no command 'frobnicate'"),
    ("run --fast -- PROGRAM", "no option --fast"),
    ("run", "needs a program"),
    ("run --frames", "needs a value"),
    ("run --frames ten -- PROGRAM", "not a whole number"),
    ("run --override tex4x4 -- PROGRAM", "unknown override 'tex4x4'; use tex2x2"),
    ("run --frame-end never -- PROGRAM", "unknown frame end"),
    ("run --log nowhere/f.csv -- PROGRAM", "cannot write nowhere/f.csv"),
    ("run -- ./absent", "cannot start ./absent"),
    ("capture --frame 9-3 -- PROGRAM", "backwards"),
    ("capture --frame -1 -- PROGRAM", "names no frames"),
    ("capture -o nowhere/f.glspy -- PROGRAM", "cannot write nowhere/f.glspy"),
    ("capture -o . -- PROGRAM", "Is a directory"),
    ("capture -- true", "no process drew"),
    ("capture --frame 3 --after 1 -- PROGRAM", "give one"),
    ("capture --after 1,5 -- PROGRAM", "decimal point"),
    ("capture --trigger SIGKILL -- PROGRAM", "no trigger"),
    ("capture --pid 1 --frame 3", "leave it out"),
    ("run --budget p95=16,6 -- PROGRAM", "decimal point"),
    ("run --budget p90=16 -- PROGRAM", "unknown statistic"),
    ("run --budget p95=16 -- true", "no frame time was measured"),
    ("ctl --pause", "needs a process"),
    ("ctl --pid 4194305", "no process 4194305"),
    ("ctl --pid 1 --draws 3", "add --override"),
    ("ctl --pid 1 --pause --resume", "give one"),
    ("info", "needs a file"),
    ("info absent.glspy", "No such file"),
    ("info .", "not a file"),
    ("info PROGRAM", "not a .glspy file"),
    ("dump CAPTURE --draw 7 -o f.png", "no draw 7; choose from 0 to 6"),
    ("dump CAPTURE --call 9999 -o f.png", "no call 9999"),
    ("dump CAPTURE --frame 4 -o f.png", "no frame 4; choose from 3 to 3"),
    ("dump CAPTURE --draw 1 --call 1 -o f.png", "give one"),
    ("dump CAPTURE --buffer normal -o f.png", "unknown buffer"),
    ("dump CAPTURE --draw 6 --buffer depth -o f.png", "has no depth buffer"),
    ("dump CAPTURE -o nowhere/f.png", "cannot write nowhere/f.png"),
    ("dump CAPTURE", "add -o"),
    ("replay CAPTURE --loop 0", "1 or more"),
])
def test_bad_input(staircase, words, cause):
    words = [{"PROGRAM": PROGRAM, "CAPTURE": staircase}.get(word, word) for word in words.split()]
    done = glspy(*words, status=2)
    [line] = done.stderr.splitlines()
    assert cause in line and "; " in line and done.stdout == ""
    assert cause in json.loads(glspy(words[0], "--json", *words[1:], status=2).stdout)["error"]
    assert not list(Path().iterdir())


@pytest.mark.parametrize("frame", [6, 100])
def test_a_frame_that_never_comes_leaves_an_older_file_alone(frame):
    Path("f.glspy").write_text("older")
    done = glspy("capture", "--frame", frame, "-o", "f.glspy", "--", PROGRAM, status=2)
    assert messages(done)[-1].endswith("never came: the program ended after 6 frames; choose --frame 0 to 5")
    settings = {"GLSPY_CAPTURE": str(frame), "GLSPY_OUT": "f.glspy"}
    assert "never came" in run(PROGRAM, env=preload(SHIM) | settings).stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("f.glspy", "older")]


def test_no_driver(staircase):
    [line] = glspy("replay", staircase, env=NO_DRIVER, status=2).stderr.splitlines()
    assert "no EGL driver" in line
    assert not ask("doctor", env=NO_DRIVER, status=2)["ok"]


@pytest.mark.parametrize("name, value", [("OVERRIDE", "tex4x4"), ("CAPTURE", "soon"), ("LOG", "/nowhere/f.csv"),
                                         ("FRAME_END", "never"), ("CAPTUER", "3"), ("LOG", "/dev/full")])
def test_a_mistake_in_a_variable_never_ends_the_program(name, value):
    done = run(PROGRAM, env=preload(SHIM) | {f"GLSPY_{name}": value})
    assert len([line for line in messages(done) if f"GLSPY_{name}" in line]) == 1
    assert "drew 6 frames" in done.stderr


def test_a_capture_that_cannot_be_written_fails_and_the_program_goes_on():
    done = glspy("capture", "--frame", 3, "-o", "/dev/full", "--", PROGRAM, status=2)
    assert "No space left" in done.stderr and "drew 6 frames" in done.stderr


@pytest.mark.unsanitized("it would report the planted crash")
def test_the_programs_failure_and_output_pass_through():
    assert glspy("run", "--", "sh", "-c", "echo out; exit 7", status=7).stdout == "out\n"
    done = glspy("run", "--json", "--", "sh", "-c", "echo out; kill -SEGV $$", status=128 + signal.SIGSEGV)
    assert json.loads(done.stdout)["status"] == 139 and done.stderr.startswith("out\n")


def test_exit_ends_every_process_that_was_started():
    script = f'sleep 600 & echo $! >pid; trap "" TERM; "{BUILD}/glspy-demo" --size 32x32; sleep 600'
    capture(2, "sh", "-c", script, options=["--exit"])
    verify("frame.glspy")
    assert not Path("/proc", Path("pid").read_text().strip()).exists()


def test_a_signal_to_glspy_reaches_the_program():
    command = [GLSPY, "run", "--", BUILD / "glspy-demo", "--size", "32x32"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        assert b"draws on" in process.stderr.readline()
        process.terminate()
        assert process.wait(60) == 128 + signal.SIGTERM


@pytest.mark.unsanitized("copies the command without what preloads the runtime")
def test_glspy_works_from_a_folder_with_spaces():
    Path("my tools").mkdir()
    for file in (GLSPY, SHIM):
        shutil.copy(file, "my tools")
    run("my tools/glspy", "capture", "--frame", 1, "--", PROGRAM)
    verify("staircase-1.glspy")


@pytest.mark.hostile
def test_any_flipped_byte_is_found(staircase):
    whole = staircase.read_bytes()
    for place in random.Random(1).sample(range(len(whole)), 40) + [0, 8, 12, 16, len(whole) - 1]:
        Path("f.glspy").write_bytes(whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1:])
        [line] = glspy("replay", "f.glspy", "--verify", status=2).stderr.splitlines()
        assert "damaged" in line or "not a .glspy file" in line


def test_a_cut_off_file_opens_as_far_as_it_is_whole():
    whole = capture("all", PROGRAM).read_bytes()
    counts = []
    for size in range(16, len(whole), len(whole) // 12):
        Path("f.glspy").write_bytes(whole[:size])
        done = glspy("replay", "--json", "f.glspy", "--verify", status=None)
        counts.append(json.loads(done.stdout).get("checked", 0))
        assert "cut off" in done.stderr and done.returncode == (0 if counts[-1] else 2)
    assert counts == sorted(counts) and counts[0] == 0 and counts[-1] >= 4


def test_help_and_version():
    assert glspy("--version").stdout.startswith("glspy 0.")
    overview = glspy("--help").stdout
    for command in ("run", "capture", "info", "calls", "draws", "replay", "dump", "step", "doctor", "demo", "ps",
                    "watch", "ctl", "diagnose", "edit"):
        assert f"\n  {command} " in overview
        assert glspy(command, "--help").stdout.startswith(f"Usage: glspy {command}")
    assert "GLSPY_OVERRIDE" in glspy("help", "variables").stdout


def test_demo():
    Path("out").mkdir()
    for name in "frame.glspy", "frame.png":
        Path("out", name).write_text("mine")
    answer = ask("demo", "-o", "out", "--plant", "CPU", "--seconds", 25)
    assert answer["diagnosis"]["bound"] in ("cpu", "inconclusive") and answer["diagnosis"]["frame_ms"] > 0
    assert [each["override"] for each in answer["runs"]] == [""], "only the diagnosis may time overrides"
    assert (answer["checked"], answer["mismatched"]) == (1, 0)
    assert len(list(Path("out").glob("draw-*.png"))) == len(answer["pictures"]) == answer["runs"][0]["draws_per_frame"]
    assert read_picture("out/frame.png")[..., :3].std() > 20
    assert [path.read_text() for path in Path("out").glob("frame.old-1.*")] == ["mine", "mine"]


def test_the_table_of_extensions_is_current():
    assert (ROOT / "docs/extensions.md").read_text() == (BUILD / "generated/extensions.md").read_text(), "run make docs"


def test_an_unclassified_pointer_fails_the_build():
    notes = (ROOT / "khronos/annotations.toml").read_text()
    Path("notes.toml").write_text(notes.replace('"glClearBuffer*.value" = "clear_value"', ""))
    done = run("/usr/bin/python3", "-B", ROOT / "khronos/generate.py", REGISTRY, "notes.toml", "out", status=1)
    assert "glClearBufferiv.value is a pointer of unknown length" in done.stderr
