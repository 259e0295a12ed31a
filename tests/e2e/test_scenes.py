"""Each scene, captured mid-run, replays to the pixels that it draws without glspy."""
import xml.etree.ElementTree as ElementTree

import numpy
import pytest

from support import DRIVERS, REGISTRY, SHIM, UNSUPPORTED, ask, built, capture, dump, glspy, preload, scene_picture, \
    scene_versions, verify

SCENES = scene_versions()

# The marks that a scene earns on any driver, by what GL cannot give back.
MARKS = {
    "default_objects": ["approximate"],
    "es2_mipmaps": ["missing"],  # on ES 2.0, levels of a chain that is not complete
    "failed_relink": ["note"],
    "multisample_textures": ["approximate"],  # one is deleted, and only a resolve can reach it
    "render_to_texture_msaa": ["approximate"],
}
NOT_EXACT = {"memory_objects"}  # see test_marks.py

# What the timer's test chooses on llvmpipe. It takes longer than a scene, and the test of single frames runs it.
KNOWN_TIMER = {"GLSPY_GPU_TIMER": "flushes"}


# Without glspy too, zink draws this scene differently if a flush follows its scissored clears; a read-back is one.
DRIVER_FAULTS = {("colour_renderbuffers", "zink")}


def cases(driver, version=32):
    return [(name, driver) for name, needs in SCENES.items()
            if needs <= version and name not in NOT_EXACT and (name, driver) not in DRIVER_FAULTS]


@pytest.mark.parametrize("name, driver", cases("llvmpipe") + cases("zink") + cases("es2", 20))
def test_one_frame_replays_to_the_programs_own_pixels(name, driver):
    env, program = DRIVERS[driver], built("scenes", name)
    own = scene_picture(program, 3, env)
    path = capture(3, program, env=env)
    verify(path, env, MARKS.get(name, ()))
    assert numpy.array_equal(dump(path, "--alpha", env=env), own)


@pytest.mark.parametrize("name", sorted(SCENES.keys() - NOT_EXACT))
def test_a_whole_run_replays_exactly(name):
    answer = verify(capture("all", built("scenes", name), env=KNOWN_TIMER), marks=MARKS.get(name, ()))
    assert answer["checked"] >= 6


@pytest.mark.parametrize("name", ["deleted_in_use", "feedback_across_swap", "map_ranges", "no_clear", "persistent_map",
                                  "queries_across_swap", "shared_thread", "texture_views", "two_contexts"])
def test_a_range_replays_each_of_its_frames(name):
    program = built("scenes", name)
    path = capture("2-4", program)
    assert verify(path)["frames"] == 3
    assert numpy.array_equal(dump(path, "--alpha", "--frame", 3), scene_picture(program, 3))
    assert numpy.array_equal(dump(path, "--alpha"), scene_picture(program, 4))


@pytest.mark.parametrize("name", ["transparency", "es2_transparency", "queries_errors", "debug_output", "egl_sync"])
@pytest.mark.parametrize("driver", ["llvmpipe", "zink"])
def test_the_idle_shim_changes_nothing(name, driver):
    program = built("scenes", name)
    assert numpy.array_equal(scene_picture(program, 3, DRIVERS[driver] | preload(SHIM)),
                             scene_picture(program, 3, DRIVERS[driver]))


@pytest.mark.parametrize("seed", range(16))
def test_random_calls_replay_from_a_random_frame(seed):
    env = DRIVERS["zink" if seed % 4 == 3 else "llvmpipe"] | {"SCENE_SEED": str(seed)}
    if seed == 3:
        # Mesa 25's zink draws one pixel of this unlike llvmpipe without glspy, and like it after a timestamp query.
        env["GLSPY_GPU_TIMER"] = "fences"
    frame = int(numpy.random.default_rng(seed).integers(1, 6))
    program = built("scenes", "random_calls")
    path = capture(frame, program, env=env)
    verify(path, env)
    assert numpy.array_equal(dump(path, "--alpha", env=env), scene_picture(program, frame, env))


def test_every_core_command_is_in_a_capture_that_is_replayed():
    features = ElementTree.parse(REGISTRY).findall("feature[@api='gles2']")
    uncovered = {command.get("name") for feature in features for command in feature.findall("require/command")}
    assert len(uncovered) == 358
    for name, _ in cases("llvmpipe"):
        done = glspy("capture", "--frame", 3, "--exit", "-o", "frame.glspy", "--", "sh", "-c",
                     f'"$0"; [ $? = {UNSUPPORTED} ] && exit 9', built("scenes", name), status=None, env=KNOWN_TIMER)
        if done.returncode != 9:
            uncovered -= {call["name"] for call in ask("calls", "frame.glspy")["calls"]}
    assert uncovered == set()


def test_a_deleted_buffer_is_captured_even_if_the_program_deletes_the_name_that_keeps_it():
    verify(capture(3, built("scenes", "deleted_in_use"), env={"DELETE_UNUSED_NAME": "1"}))
