"""What a capture cannot hold is said, by every command; and drivers that lack the optional ways to read back."""
from pathlib import Path

import numpy
import pytest

from support import DRIVERS, ask, built, capture, dump, glspy, run, scene_picture, scene_versions, verify, without

ES2_SCENES = [name for name, version in scene_versions().items() if version == 20 and name != "failed_relink"]


def test_a_call_that_cannot_be_captured_is_named_by_every_command():
    path = capture(3, built("scenes", "memory_objects"))
    answer = ask("replay", path, "--verify", status=1)
    assert answer["partial"]
    assert "glCreateMemoryObjectsEXT" in [mark["subject"] for mark in answer["marks"]]
    for words in (["info"], ["calls"], ["draws"], ["replay"], ["dump", "-o", "f.png"], ["step"]):
        said = glspy(words[0], path, *words[1:], input="").stderr
        assert "partial" in said and "MemoryObjects" in said


@pytest.mark.parametrize("name", ES2_SCENES)
def test_a_bare_es2_driver_gives_the_right_picture_or_a_mark(name):
    env, program = DRIVERS["bare-es2"], built("scenes", name)
    own = scene_picture(program, 3, env)
    path = capture(3, program, env=env)
    marks = ask("info", path)["marks"]
    loses_depth_or_stencil = name in ("no_clear", "es2_state_once", "es2_renderbuffers", "es2_depth_textures",
                                      "es2_draw_buffers", "es2_state_calls", "es2_stencil_values")
    if not loses_depth_or_stencil and name != "es2_mipmaps":
        assert marks == []
    if not (loses_depth_or_stencil and marks):
        assert numpy.array_equal(dump(path, "--alpha", env=env), own)


def test_depth_that_a_bare_es2_driver_cannot_give_is_marked_missing():
    marks = ask("info", capture(3, built("scenes", "no_clear"), env=DRIVERS["bare-es2"]))["marks"]
    assert sorted((mark["fidelity"], mark["subject"]) for mark in marks) == [
        ("missing", "the depth of surface 1"), ("missing", "the stencil of surface 1")]


@pytest.mark.parametrize("name", ["no_clear", "es2_state_once", "depth_stencil_targets", "formats_depth",
                                  "multisample_depth_stencil"])
def test_es3_needs_no_extension_to_read_depth_and_stencil(name):
    verify(capture(3, built("scenes", name), env=DRIVERS["bare-es3"]), DRIVERS["bare-es3"])


@pytest.mark.parametrize("name", ["compressed_etc2", "compressed_astc"])
def test_compressed_textures_are_kept_where_they_cannot_be_copied(name):
    env = {"MESA_GLES_VERSION_OVERRIDE": "3.1"} | without("EXT_copy_image", "OES_copy_image")
    verify(capture(3, built("scenes", name), env=env), env)


def test_samples_that_cannot_be_copied_are_marked_approximate():
    env = {"MESA_GLES_VERSION_OVERRIDE": "3.0"} | without("EXT_copy_image", "OES_copy_image")
    assert [mark["fidelity"] for mark in ask("info", capture(3, built("scenes", "msaa_kept"), env=env))["marks"]] == [
        "approximate"]


@pytest.fixture
def own_cache(tmp_path):
    return {"XDG_CACHE_HOME": str(tmp_path / "cache")}


@pytest.mark.parametrize("frames", ["3", "all"])
def test_a_binary_from_an_earlier_run_replays_from_its_sources_on_any_driver(own_cache, frames):
    program = built("probes", "cached_binary")
    assert glspy("run", "--", program, env=own_cache).stdout == "compiled\n"
    assert glspy("capture", "--frame", frames, "-o", "f.glspy", "--", program, env=own_cache).stdout == "loaded\n"
    verify("f.glspy")
    verify("f.glspy", DRIVERS["zink"])


def test_a_binary_of_unknown_source_is_captured_and_noted_or_refused(own_cache):
    program = built("probes", "cached_binary")
    run(program, env=own_cache)
    assert glspy("capture", "--frame", 3, "-o", "f.glspy", "--", program, env=own_cache).stdout == "loaded\n"
    assert "--refuse-binaries" in verify("f.glspy", own_cache, ["note"])["marks"][0]["reason"]
    elsewhere = ask("replay", "f.glspy", "--verify", env=DRIVERS["zink"], status=1)
    assert any("does not link" in warning for warning in elsewhere["warnings"])

    assert not list(Path(own_cache["XDG_CACHE_HOME"]).glob("glspy/*"))
    done = glspy("capture", "--frame", 3, "--refuse-binaries", "-o", "f.glspy", "--", program, env=own_cache)
    assert done.stdout == "compiled\n"
    verify("f.glspy")
