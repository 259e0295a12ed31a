"""glspy's own shaders lose nothing to mediump, which Mesa computes in 16 bits."""
import pytest

from support import DRIVERS, built, capture, verify


@pytest.mark.parametrize("driver, kind, size", [("es2", "luminance", "4096x8"), ("es2", "kept", "8x4096"),
                                                ("llvmpipe", "kept", "2100x8"), ("llvmpipe", "floats", "8x8")])
def test_large_and_deep_images_are_read_back_and_restored_exactly(driver, kind, size):
    verify(capture(2, built("probes", "large_pictures"), kind, size, env=DRIVERS[driver]), DRIVERS[driver])
