"""A capture replays on another driver, or says beforehand why it cannot."""
import re
from pathlib import Path

import pytest

from support import DRIVERS, ask, built, capture, glspy, read_picture, without

# Both drivers draw these within 2 of 255 of each other.
SCENES = ["chosen_names", "client_arrays", "compute_indirect", "deleted_in_use", "egl_image", "es3_uniforms",
          "msaa_kept", "no_clear", "pipelines", "program_binary", "render_targets", "shader_lifetime", "shared_thread",
          "tessellation", "transform_feedback", "uniforms_once"]


@pytest.mark.parametrize("source, target", [("llvmpipe", "zink"), ("zink", "llvmpipe")])
@pytest.mark.parametrize("name", SCENES)
def test_a_capture_replays_on_the_other_driver(name, source, target):
    path = capture(3, built("scenes", name), env=DRIVERS[source])
    answer = ask("replay", path, "--tolerance", 2, env=DRIVERS[target])
    assert answer["checked"] > 0 and answer["warnings"] == []
    assert answer["renderer"].startswith(target)


def test_locations_are_remapped():
    path = capture(3, built("scenes", "uniforms_once"), env={"LD_PRELOAD": str(built("layers", "odd_locations.so"))})
    assert any(re.search(r"location = 10\d\d", call["text"]) for call in ask("calls", path, "--setup")["calls"])
    assert ask("replay", path, "--verify")["checked"] == 1


def test_differences_are_counted_measured_and_drawn():
    path = capture("3-5", built("scenes", "no_clear"), env=DRIVERS["bare-es2"])
    answer = ask("replay", path, "--diff", "where.png", status=1)
    first, middle, last = answer["differences"]
    assert (first["frame"], first["of"]) == (3, 64 * 64) and first["largest"] > 2
    assert "differing" not in middle and last["differing"] > 0
    picture = read_picture("where.png")
    assert ((picture[..., 0] >= 160) & (picture[..., 1] == 0)).sum() == first["differing"]

    lenient = ask("replay", path, "--tolerance", 255)
    assert (lenient["checked"], lenient["mismatched"], lenient["inconclusive"]) == (2, 0, 1)


@pytest.mark.parametrize("name, env, lack", [
    ("persistent_map", without("EXT_buffer_storage"), "GL_EXT_buffer_storage (for glBufferStorageEXT)"),
    ("framebuffer_fetch", DRIVERS["zink"], "GL_EXT_shader_framebuffer_fetch"),
    ("compressed_s3tc", without("EXT_texture_compression_s3tc_srgb"), "GL_EXT_texture_compression_s3tc_srgb"),
    ("compute_indirect", DRIVERS["es2"], "OpenGL ES 3.1"),
    ("msaa_kept", {"GALLIUM_DRIVER": "softpipe"}, "GL_MAX_SAMPLES"),
])
def test_what_the_driver_lacks_is_named_before_the_replay(name, env, lack):
    path = capture(3, built("scenes", name))
    [line] = glspy("dump", path, "-o", "f.png", env=env, status=2).stderr.splitlines()
    assert lack in line and "--force" in line
    assert not Path("f.png").exists()


def test_a_forced_replay_says_what_it_left_out():
    path = capture(3, built("scenes", "persistent_map"))
    answer = ask("replay", path, "--verify", "--force", env=without("EXT_buffer_storage"), status=1)
    assert any("lacks glBufferStorageEXT" in warning for warning in answer["warnings"])
