"""Catching the frame that was slow, and naming its cause."""
import json
import signal
import subprocess
import time

import numpy
import pytest

from steering import Steered, started
from support import DRIVERS, GLSPY, ask, built, dump, glspy, verify

HITCHES = built("probes", "hitches")


def catch(env=None, limit="1100 ms", **options):
    return glspy("capture", "--when-slower-than", limit, "-o", "f.glspy", "--", HITCHES, env=env, **options)


def own_picture():
    return numpy.fromfile("hitch.rgba", numpy.uint8).reshape(64, 64, 4)[::-1, :, :3]


@pytest.mark.parametrize("driver", ["llvmpipe", "zink"])
def test_the_slow_frame_is_saved_with_the_times_around_it(driver):
    env = DRIVERS[driver]
    catch(env)
    info = ask("info", "f.glspy")
    assert (info["first_frame"], info["frame_count"], info["draw_count"]) == (20, 1, 1)
    times = {item["frame"]: item["frame_ms"] for item in info["frame_times"]}
    assert set(range(11, 30)) <= times.keys() and times[20] > 1100
    verify("f.glspy", env)
    assert numpy.array_equal(dump("f.glspy", env=env)[..., :3], own_picture())
    assert numpy.array_equal(dump("f.glspy", "--draw", 0, env=env)[..., :3], own_picture())
    assert ask("replay", "f.glspy", "--loop", 3, env=env)["frames"] == 3


@pytest.mark.threaded
def test_a_new_snapshot_is_taken_at_the_memory_cap():
    catch({"HITCH_FILLER": "6"})
    assert 0 < ask("info", "f.glspy")["hitch"]["earlier_frames"] < 15
    assert numpy.array_equal(dump("f.glspy")[..., :3], own_picture())


@pytest.mark.parametrize("kind, name",
                         [("compile", "shader compile"), ("upload", "upload"), ("read-back", "read-back")])
def test_the_calls_behind_the_worst_frame_are_named(kind, name):
    worst = ask("run", "--", HITCHES, env={"HITCH": kind})["worst_frames"]
    assert [frame["slow_calls"][0]["kind"] for frame in worst if frame["frame"] == 20] == [name]


def test_the_capture_names_them_too():
    # The frame compiles for 1200 ms by the clock, of which recording takes a share that is left out.
    assert "compile" in catch({"HITCH": "compile"}, limit="800").stderr
    assert ask("info", "f.glspy")["hitch"]["slow_calls"][0]["kind"] == "shader compile"


def test_without_a_slow_frame_there_is_a_message():
    assert "no frame took more than 100000 ms" in catch(limit="100000", status=2).stderr


def test_a_running_program_is_watched_until_it_hitches_or_the_client_leaves():
    with started(built("probes", "steered")) as process:
        steered = Steered(process)
        for gives_up in (True, False):
            with subprocess.Popen([GLSPY, "capture", "--json", "--pid", str(process.pid), "--when-slower-than", "900",
                                   "-o", "f.glspy"], stdout=subprocess.PIPE) as client:
                for _ in range(60):
                    steered.frame()
                    time.sleep(0.01)
                if gives_up:
                    client.send_signal(signal.SIGINT)
                    continue
                time.sleep(1)
                while client.poll() is None:
                    steered.frame()
                assert json.load(client.stdout)["files"]
        assert dump("f.glspy")[0, -1, 0] == ask("info", "f.glspy")["first_frame"] % 200
