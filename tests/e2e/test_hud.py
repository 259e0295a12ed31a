"""The dashboard over the program's picture."""
import numpy
import pytest

from support import BUILD, DRIVERS, SHIM, built, capture, dump, log_rows, messages, preload, run, shape_picture, verify

HUD = {"GLSPY_HUD": "1"}
SCENE = [BUILD / "glspy-demo", "--size", "320x200", "--frames", 4]


def screen(env):
    run(*SCENE, env=env | preload(SHIM, built("layers", "screen.so")))
    return numpy.fromfile("screen.rgba", numpy.uint8).reshape(200, 320, 4)[::-1, :, :3]


@pytest.mark.parametrize("driver", ["llvmpipe", "zink"])
def test_it_shows_in_a_corner_and_stays_out_of_captures_and_counters(driver):
    env = DRIVERS[driver]
    plain, with_hud = screen(env | {"GLSPY_LOG": "plain.csv"}), screen(env | HUD | {"GLSPY_LOG": "hud.csv"})
    changed = (plain != with_hud).any(axis=2)
    assert changed[:40, :100].mean() > 0.9 and not changed[150:].any() and not changed[:, 280:].any()
    assert len(numpy.unique(with_hud[:40, :100].reshape(-1, 3), axis=0)) > 1
    for column in ("draws", "state_changes", "upload_bytes"):
        assert [row[column] for row in log_rows("plain.csv")] == [row[column] for row in log_rows("hud.csv")]
    path = capture(3, *SCENE, env=env, options=["--hud"])
    verify(path, env)
    assert numpy.array_equal(dump(path, env=env)[..., :3], plain)


@pytest.mark.parametrize("driver", ["llvmpipe", "es2"])
@pytest.mark.parametrize("name", ["watchful", "own_timer", "moving_context", "separate_read_surface",
                                  "terminate_and_restart", "damage_swap"])
def test_a_program_that_checks_its_state_and_pixels_does_not_notice(name, driver):
    done = run(built("shapes", name), env=DRIVERS[driver] | HUD | preload(SHIM))
    assert not any("no HUD" in line for line in messages(done))


@pytest.mark.parametrize("name", ["no_clear", "queries_across_swap", "feedback_across_swap"])
def test_what_lasts_across_a_swap_is_unchanged(name):
    env = {"SCENE_DUMP": "4"}
    run(built("scenes", name), env=env | {"SCENE_OUT": "plain.rgba"})
    run(built("scenes", name), env=env | {"SCENE_OUT": "hud.rgba"} | HUD | preload(SHIM))
    assert numpy.array_equal(numpy.fromfile("plain.rgba", numpy.uint8), numpy.fromfile("hud.rgba", numpy.uint8))


def test_windows_that_keep_their_pixels_get_them_back(x11):
    board = built("layers", "board_egl.so")
    for name, env, below in [("preserved_surface", x11, []), ("buffer_age", x11, [board])]:
        plain = shape_picture(built("shapes", name), frame=6, env=env | preload(*below))
        assert numpy.array_equal(shape_picture(built("shapes", name), frame=6, env=env | HUD | preload(SHIM, *below)),
                                 plain)


@pytest.mark.parametrize("argument, board", [("always", {}), ("sometimes", {}),
                                             ("always", {"BOARD_NO_BUFFER_AGE": "1"})])
def test_partial_updates_keep_their_rules_and_their_pixels(argument, board):
    """The layer fails on drawing before or outside the damage region, and the program on a wrong pixel or age."""
    env = board | HUD | preload(SHIM, built("layers", "board_egl.so"))
    program = built("shapes", "buffer_age"), argument
    done = run(*program, env=env | {"GLSPY_CAPTURE": "5", "GLSPY_OUT": "f.glspy"})
    assert not any("no HUD" in line for line in messages(done))
    verify("f.glspy")
    assert numpy.array_equal(dump("f.glspy")[..., :3], shape_picture(*program, frame=5, env=env))


@pytest.mark.parametrize("size", ["640x1080", "1200x2160", "2304x4320"])
def test_a_tall_kept_picture_is_unchanged(size):
    run(built("probes", "large_pictures"), "kept", size, env=HUD | preload(SHIM))
