"""Each override acts, by the pixels, and the program's queries and errors do not show it."""
import numpy
import pytest

from support import DRIVERS, SHIM, built, capture, dump, preload, run, scene_picture, shape_picture, verify

MAGENTA = (255, 0, 255, 255)
SAMPLER_TYPES = 29


def overridden(names, driver="llvmpipe"):
    return DRIVERS[driver] | preload(SHIM) | {"GLSPY_OVERRIDE": names}


def tiles(picture):
    """Those of probes/every_sampler.c."""
    return [picture[::-1][i // 8 * 8:i // 8 * 8 + 8, i % 8 * 8:i % 8 * 8 + 8, :3] for i in range(SAMPLER_TYPES)]


def colours(picture):
    return {tuple(pixel) for pixel in picture.reshape(-1, picture.shape[-1])}


@pytest.mark.parametrize("driver", ["llvmpipe", "zink"])
def test_tex2x2_reaches_every_type_of_sampler(driver):
    program = built("probes", "every_sampler")
    for tile in tiles(scene_picture(program, 3, DRIVERS[driver])):
        assert (tile[..., 0] == tile[..., 2]).all()
    for tile in tiles(scene_picture(program, 3, overridden("tex2x2", driver))):
        assert (tile[..., 0] != tile[..., 2]).any()


@pytest.mark.parametrize("driver", ["llvmpipe", "es2"])
def test_tex2x2_shows_four_texels(driver):
    picture = scene_picture(built("scenes", "dlopen_only"), 3, overridden("tex2x2", driver)).astype(int)
    centres = [picture[y, x, :3] for y in (47, 16) for x in (16, 47)]
    assert numpy.abs(numpy.array(centres) - [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]).max() <= 10


@pytest.mark.parametrize("driver", ["llvmpipe", "zink"])
def test_null_fs_paints_one_opaque_colour_where_the_draws_fall(driver):
    program = built("probes", "staircase")
    covered = scene_picture(program, 3, DRIVERS[driver])[..., 2] == 255
    picture = scene_picture(program, 3, overridden("null-fs", driver))
    assert colours(picture[covered]) == {MAGENTA} and colours(picture[~covered]) == {(0, 0, 0, 255)}


@pytest.mark.parametrize("version", [{}, {"MESA_GLES_VERSION_OVERRIDE": "3.0"}])
def test_null_fs_keeps_the_vertex_stages_uniforms_and_every_output(version):
    picture = scene_picture(built("probes", "moving_outputs"), 3, overridden("null-fs") | version)
    assert colours(picture[:, 24:32]) == {MAGENTA}
    assert colours(picture[:, :24]) == colours(picture[:, 32:]) == {(0, 0, 0, 0)}


@pytest.mark.parametrize("name, driver", [("pipelines", "llvmpipe"), ("tessellation", "llvmpipe"),
                                          ("es2_uniforms", "es2"), ("program_binary", "llvmpipe")])
def test_null_fs_reaches_other_kinds_of_program(name, driver):
    env = overridden("null-fs", driver) | {"SCENE_DUMP": "3", "SCENE_OUT": "own.rgba"}
    assert "did not reach" not in run(built("scenes", name), env=env).stderr
    seen = colours(numpy.fromfile("own.rgba", numpy.uint8).reshape(-1, 4))
    assert MAGENTA in seen and len(seen) <= 2


def test_draws_that_an_override_cannot_reach_are_counted():
    done = run(built("scenes", "feedback_across_swap"), env=overridden("null-fs"), status=None)
    assert "null-fs did not reach" in done.stderr


@pytest.mark.parametrize("folder, name", [("probes", "staircase"), ("scenes", "indirect_draws"),
                                          ("scenes", "es2_multi_draw")])
def test_no_draws_leaves_the_cleared_picture(folder, name):
    assert len(colours(scene_picture(built(folder, name), 3, overridden("no-draws")))) == 1


@pytest.mark.parametrize("names", ["no-draws", "null-fs", " Tex2x2, NULL-FS "])
def test_queries_errors_and_names_are_as_without(names):
    picture = scene_picture(built("probes", "every_sampler"), 3, overridden(names))
    assert colours(tiles(picture)[0]) == {(128, 128, 128) if names == "no-draws" else MAGENTA[:3]}


def test_a_query_object_sees_the_overridden_rendering():
    assert "occlusion result 0" in run(built("scenes", "queries_errors"), env=overridden("no-draws"), status=1).stderr


def test_a_capture_holds_the_programs_own_frame():
    program = built("probes", "staircase")
    path = capture(3, program, options=["--override", "null-fs"])
    assert verify(path, marks=["note"])["marks"][0]["subject"] == "overrides"
    assert numpy.array_equal(dump(path, "--alpha"), scene_picture(program, 3))


def test_the_timer_does_not_change_a_pixel():
    program = built("probes", "linear_quad")
    for frame in (2, 5):
        assert numpy.array_equal(shape_picture(program, frame=frame, env=preload(SHIM)),
                                 shape_picture(program, frame=frame))
