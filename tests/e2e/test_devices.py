"""The replay's choice of a GPU, and drivers whose EGL is older or poorer than Mesa's."""
import json

import numpy
import pytest

from support import DRIVERS, SHIM, ask, built, capture, dump, glspy, messages, preload, run, shape_picture, verify

LAYER = built("layers", "old_egl.so")
SCENE = built("scenes", "es2_texture_formats")


def old_egl(traits):
    return {"LD_PRELOAD": str(LAYER), "OLD_EGL": traits}


@pytest.mark.parametrize("traits, platform", [("gpu-as-device", "device"), ("gpu-as-gbm,no-pbuffers,1.4", "GBM")])
def test_a_gpu_that_the_surfaceless_platform_misses_is_listed_and_preferred(traits, platform):
    env = old_egl(traits)
    software, gpu = ask("doctor", env=env | {"EGL_PLATFORM": "surfaceless"})["devices"][:2]
    assert (software["device"], software["software"], software["chosen"]) == (0, True, False)
    assert (gpu["device"], gpu["renderer"], gpu["platform"], gpu["chosen"]) == (1, "Board GPU", platform, True)
    path = capture(3, SCENE, env=old_egl("gpu-everywhere"))
    answer = verify(path, env)
    assert answer["renderer"] == "Board GPU" and "renderer_note" not in answer


def test_a_device_can_be_chosen_and_another_renderer_is_named():
    env, path = old_egl("gpu-as-device"), capture(3, SCENE)
    assert "llvmpipe" in verify(path, env)["renderer"]
    for command, *words in [["replay"], ["dump", "-o", "p.png"], ["state", "--draw", 0], ["compare", path],
                            ["export", "--format", "html", "--no-diagnose", "-o", "p.html"], ["step"]]:
        done = glspy(command, path, *words, "--device", 1, env=env, input="state\n")
        assert done.stderr.count("runs on Board GPU, but the capture was made on llvmpipe") == 1
    for command in "diagnose", "time", "view":
        assert "no device's number" in glspy(command, path, "--device", "gpu", status=2).stderr
    assert "there is no device 7" in glspy("replay", path, "--device", 7, status=2).stderr


def test_a_software_renderer_never_stands_in_silently():
    done = glspy("replay", "--json", capture(3, SCENE, env=old_egl("gpu-everywhere")))
    assert "runs on the software renderer llvmpipe" in json.loads(done.stdout)["renderer_note"]
    assert "made on Board GPU" in messages(done)[0]


def test_egl_1_4_captures_and_replays():
    env = old_egl("1.4")
    assert ask("doctor", env=env)["ok"]
    verify(capture(3, SCENE, env=env, options=["--hud"]), env)


@pytest.mark.parametrize("folder, name, driver", [
    ("scenes", "no_clear", "llvmpipe"), ("scenes", "framebuffer_calls", "llvmpipe"), ("scenes", "no_clear", "es2"),
    ("scenes", "two_contexts", "llvmpipe"), ("scenes", "srgb_surface", "llvmpipe"),
    ("shapes", "separate_read_surface", "llvmpipe")])
def test_a_replay_needs_no_pbuffers(folder, name, driver):
    path = capture("2-4", built(folder, name), env=DRIVERS[driver])
    env = DRIVERS[driver] | old_egl("no-pbuffers")
    verify(path, env)
    assert ask("state", path, "--draw", 0, env=env) == ask("state", path, "--draw", 0, env=DRIVERS[driver])


def test_the_shim_needs_neither_pbuffers_nor_surfaceless_contexts():
    env = preload(SHIM, LAYER, built("layers", "board_egl.so")) | {"OLD_EGL": "no-surfaceless"}
    done = run(built("shapes", "gbm_scanout"), env=env | {"GLSPY_HUD": "1"})
    assert not any("no HUD" in line for line in messages(done))


@pytest.mark.parametrize("driver", ["llvmpipe", "es2"])
def test_a_no_error_context_is_read_back_through_one_that_shares_with_it(driver):
    program, env = [built("probes", "large_pictures"), "luminance", "16x16"], DRIVERS[driver]
    path = capture(2, *program, env=env | old_egl("no-error"))
    verify(path, env)
    assert numpy.array_equal(dump(path, env=env)[..., :3], shape_picture(*program, frame=2, env=env))
