"""export --format c: the folder builds, and draws the program's own pixels."""
import os
import re
import shutil
from pathlib import Path

import numpy
import pytest

from support import DRIVERS, ask, built, capture, dump, glspy, preload, read_picture, run, scene_picture

SAME = "the same pixels as the captured program drew"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("export")


def build(path, folder):
    """All share one folder, and files that have not changed keep their objects."""
    glspy("export", path, "--format", "c", "-o", folder)
    unchanged = [f"--old-file={name}.o" for name in ("contexts", "pictures", "support", "texels")
                 if (folder / f"{name}.o").exists()]
    run("make", "-C", folder, *unchanged, "CFLAGS=-std=c99 -Wall -Wextra -Werror")
    return folder / "replay"


# Between them they have every record that is not a GL call.
@pytest.mark.parametrize("name, driver", [
    ("client_instanced", "llvmpipe"), ("conditional_render", "llvmpipe"), ("egl_image_sources", "llvmpipe"),
    ("multisample_depth_stencil", "llvmpipe"), ("persistent_map", "llvmpipe"), ("pipelines", "llvmpipe"),
    ("pixel_store", "llvmpipe"), ("two_contexts", "llvmpipe"), ("es2_multi_draw", "es2"), ("no_clear", "es2"),
    ("client_range", "llvmpipe")])
def test_an_exported_frame_draws_the_programs_own_pixels(folder, name, driver):
    env, program = DRIVERS[driver], built("scenes", name)
    own = scene_picture(program, 3, env)
    assert SAME in run(build(capture(3, program, env=env), folder), env=env).stdout
    assert numpy.array_equal(read_picture("frame-3.png"), own[..., :3])


def test_a_draw_from_client_arrays_names_no_range_beyond_the_exported_data():
    """A driver may copy the whole range. llvmpipe does not, so this reads the source."""
    glspy("export", capture(3, built("scenes", "client_range")), "--format", "c", "-o", "ranged")
    source = "".join(path.read_text() for path in Path("ranged").glob("*.c"))
    assert "glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, DATA(" in source and "glDrawRangeElements" not in source


def test_a_whole_run_writes_each_frame(folder):
    program = built("scenes", "shader_lifetime")
    run(build(capture("all", program), folder), "--all")
    for frame in 0, 2, 5:
        assert numpy.array_equal(read_picture(f"frame-{frame}.png"), scene_picture(program, frame)[..., :3])


def test_a_frame_that_ends_in_a_framebuffer_is_shown(folder):
    path = capture(1, built("probes", "own_frames"))
    assert SAME in run(build(path, folder)).stdout
    assert numpy.array_equal(read_picture("frame-1.png"), dump(path)[..., :3])


def test_it_needs_only_egl_and_gles_and_asks_the_driver_for_locations(folder):
    program = build(capture(3, built("scenes", "uniforms_once"), env=preload(built("layers", "odd_locations.so"))),
                    folder)
    assert SAME in run(program).stdout
    needed = re.findall(r"NEEDED.*\[lib(\w+)", run("readelf", "-d", program).stdout)
    assert sorted(needed) == ["EGL", "GLESv2", "c"]


def test_text_stays_text_and_a_difference_is_reported(folder):
    odd = 'a ??= *\\\n#error\n"b"'
    shutil.copy(built("probes", "staircase"), odd)
    program = build(capture(3, "./" + odd), folder)
    assert SAME in run(program).stdout
    calls = folder / "calls_1.c"
    calls.write_text(re.sub(r".*// draw 2,.*", "", calls.read_text()))
    run("make", "-C", folder, "--old-file=names.h", "--old-file=support.h")
    calls.unlink()  # or the next export to this folder would be refused
    assert f"{8 * 63} of {64 * 64} pixels differ" in run(program, status=1).stderr
    assert numpy.array_equal(read_picture("captured-3.png"), dump("frame.glspy")[..., :3])


def test_export_needs_no_driver_and_spares_other_files(staircase):
    assert ask("export", staircase, "--format", "c", "-o", "a/b", env={"__EGL_VENDOR_LIBRARY_DIRS": "."})["frames"] == 1
    os.mkdir("mine")
    Path("mine/Makefile").write_text("all:\n")
    assert "holds other files" in glspy("export", staircase, "--format", "c", "-o", "mine", status=2).stderr
    assert Path("mine/Makefile").read_text() == "all:\n"
    assert "Not a directory" in glspy("export", staircase, "--format", "c", "-o", "mine/Makefile", status=2).stderr
    assert "--format c" in glspy("export", staircase, "-o", "c", status=2).stderr
