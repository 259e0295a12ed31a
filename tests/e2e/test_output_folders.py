"""Writing to a folder again loses no edit and leaves nothing stale, and what is made for others tells no secret."""
import gzip
import os
import resource
import shutil
from pathlib import Path

import pytest
from PIL import Image

from support import ask, built, capture, glspy


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def export(path, **options):
    return glspy("export", path, "--format", "c", "-o", "c", **options)


@pytest.mark.parametrize("name", ["main.c", "Makefile", "calls_1.c", "support.h", "data.bin"])
def test_an_export_with_an_edited_file_is_left_as_it_is(staircase, name):
    export(staircase)
    Path("c/notes.txt").write_text("mine")
    export(staircase)
    with open(f"c/{name}", "a") as file:
        file.write("# mine\n")
    before = contents("c")
    assert f"c/{name} has been edited" in export(capture(1, built("probes", "gradient")), status=2).stderr
    assert contents("c") == before and before["notes.txt"] == b"mine"


def test_a_shorter_export_leaves_nothing_of_a_longer_one(staircase):
    export(capture("all", built("workloads", "drawstorm"), 4, 2000))
    assert "calls_2.c" in contents("c")
    export(staircase)
    glspy("export", staircase, "--format", "c", "-o", "fresh")
    assert contents("c") == contents("fresh")


def test_a_full_disk_leaves_the_earlier_export_whole(staircase):
    export(capture(1, built("probes", "gradient")))
    before = contents("c")
    export(staircase, status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
    assert contents("c") == before


def test_a_folder_of_draws_holds_the_new_pictures_alone_and_loses_no_edited_one(staircase):
    assert len(ask("dump", staircase, "--draw", "all", "-o", "all")["pictures"]) > 4
    Image.open("all/draw-0001.png").verify()
    for name in "draw-0000.png", "draw-0003.png":
        Image.open(f"all/{name}").rotate(90).save(f"all/{name}")
    shutil.copy("all/draw-0002.png", "all/draw-best.png")
    before = contents("all")
    done = glspy("dump", capture(1, built("probes", "gradient")), "--draw", "all", "-o", "all")
    assert sorted(contents("all")) == ["draw-0000.png", "draw-best.png"] and "all/old-1" in done.stderr
    assert contents("all/old-1") == {name: before[name] for name in ("draw-0000.png", "draw-0003.png")}


@pytest.mark.parametrize("program", ["./tetris", "My Games/tetris 2"])
def test_exports_give_the_programs_name_and_none_of_its_arguments(program):
    os.mkdir("My Games")
    shutil.copy(built("probes", "staircase"), program)
    command = [program, "--password=swordfish", 'https://me:swordfish@example.org/"swordfish"']
    path = capture(1, *command)
    glspy("profile", "-o", "run.glspy", "--", *command)
    assert "swordfish" in ask("info", path)["command"]
    os.mkdir("sent")
    glspy("export", path, "--format", "c", "-o", "sent")
    glspy("export", path, "--format", "html", "--no-diagnose", "-o", "sent/page")
    glspy("export", path, "--format", "perfetto", "-o", "sent/trace")
    for kind in "perfetto", "pprof", "folded":
        glspy("export", "run.glspy", "--format", kind, "-o", f"sent/{kind}")
    sent = contents("sent")
    sent["pprof"] = gzip.decompress(sent["pprof"])
    assert [name for name, data in sent.items() if b"swordfish" in data] == []
    for name in "main.c", "page", "trace":
        assert os.path.basename(program).encode() in sent[name] and b"My Games" not in sent[name]
