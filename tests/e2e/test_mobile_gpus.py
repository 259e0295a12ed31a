"""What a mobile GPU may do and llvmpipe does not: compute in 16 bits, and drop the samples of an interrupted pass."""
import numpy
import pytest

from support import DRIVERS, SHIM, built, capture, dump, preload, shape_picture, verify

LAYER = built("layers", "strict_tiler.so")
TILER = {"LD_PRELOAD": str(LAYER), "MESA_EXTENSION_OVERRIDE": "+GL_EXT_multisampled_render_to_texture"}


@pytest.mark.parametrize("driver, kind, size", [("es2", "luminance", "2100x8"), ("es2", "kept", "8x2100"),
                                                ("llvmpipe", "floats", "8x8")])
def test_large_and_deep_images_are_read_back_and_restored_exactly(driver, kind, size):
    env = DRIVERS[driver] | TILER
    verify(capture(2, built("probes", "large_pictures"), kind, size, env=env), env)


@pytest.mark.threaded
@pytest.mark.parametrize("driver", ["llvmpipe", "es2"])
def test_a_capture_leaves_a_pass_with_implicit_samples_whole(driver):
    env, program = DRIVERS[driver] | TILER, built("probes", "implicit_samples")
    own = shape_picture(program, frame=2, env=env)
    capturing = env | preload(SHIM, LAYER) | {"GLSPY_CAPTURE": "2", "GLSPY_OUT": "f.glspy"}
    assert numpy.array_equal(shape_picture(program, frame=2, env=capturing), own)
    verify("f.glspy", env, ["approximate"])
    assert numpy.array_equal(dump("f.glspy", env=env)[..., :3], own)
