"""Plug-ins that are loaded with RTLD_DEEPBIND, and so prefer the driver's functions to the shim's."""
import pytest

from support import ROOT, SHIM, log_rows, messages, preload, run, verify

pytestmark = pytest.mark.unsanitized("its runtime refuses RTLD_DEEPBIND")
SOURCE = ROOT / "tests/shapes/deep_plug_in.c"


def run_host(binding, **settings):
    """The plug-in is found only through the host's own search path, which a careless hook of dlopen would lose."""
    run("cc", "-shared", "-fPIC", "-DPLUG_IN", SOURCE, "-o", "plug_in.so", f"-Wl,-z,relro,-z,{binding}", "-lEGL",
        "-lGLESv2")
    run("cc", SOURCE, "-o", "host", "-Wl,--enable-new-dtags,-rpath,$ORIGIN")
    return run("./host", "plug_in.so", env=preload(SHIM) | settings)


@pytest.mark.parametrize("binding", ["lazy", "now"])
def test_its_calls_are_counted_and_captured(binding):
    done = run_host(binding, GLSPY_LOG="f.csv", GLSPY_CAPTURE="3", GLSPY_OUT="f.glspy")
    assert [row["draws"] for row in log_rows("f.csv")] == ["3"] * 8 and "DEEPBIND" not in done.stderr
    verify("f.glspy")


def test_one_that_starts_while_it_is_loaded_is_named():
    assert "plug_in.so was loaded with RTLD_DEEPBIND" in messages(run_host("now", IN_CONSTRUCTOR="1"))[0]
