"""Going back by checkpoints gives what a replay from the start gives."""
import json

import numpy
import pytest

from support import DRIVERS, ask, built, capture, glspy, read_picture

VISITS = [299, 290, 5, 140, 139, 280, 0, 127, 128, 129, 257, 1]


def step(path, script, env=None):
    return json.loads(glspy("step", "--json", path, input="\n".join(script), env=env).stdout)


@pytest.mark.parametrize("driver", ["llvmpipe", "zink"])
@pytest.mark.parametrize("first, buffers", [(0, ["color", "depth", "stencil"]),
                                            (300, ["color0", "color1", "depth", "stencil"])])
def test_jumps_within_a_pass_are_exact_and_start_only_once_more(driver, first, buffers):
    def visit(draws, prefix):
        script = ["show --alpha"]
        for draw in draws:
            script.append(f"goto {first + draw}")
            script += [line for name in buffers for line in (f"buffer {name}", f"dump {prefix}{draw}{name}.png")]
        return step(path, script, DRIVERS[driver])

    path = capture(1, built("probes", "crowd"), env=DRIVERS[driver])
    jumping, walking = visit(VISITS, "jumped"), visit(sorted(VISITS), "walked")
    assert (jumping["starts"], walking["starts"], jumping["warnings"]) == (2, 1, [])
    for name in (f"{draw}{name}.png" for draw in VISITS for name in buffers):
        assert numpy.array_equal(read_picture("jumped" + name), read_picture("walked" + name)), name
    assert not numpy.array_equal(read_picture("walked0depth.png"), read_picture("walked299depth.png"))


def test_the_state_after_going_back_is_that_of_a_fresh_replay():
    path = capture(1, built("probes", "crowd"))
    for draw in 3, 200:
        found = step(path, ["goto 299", "goto 298", f"goto {draw}", "state"])["steps"][-1]
        assert found["stages"] == ask("state", path, "--draw", draw)["stages"]


@pytest.mark.parametrize("twist", ["none", "storage", "counter", "image", "feedback", "upload", "indexed", "samples"])
def test_what_cannot_be_taken_back_is_run_again(twist):
    """The run of draws without a twist shows that these visits go by a checkpoint wherever they may."""
    path = capture(1, built("probes", "irreversible"), env={"TWIST": twist})
    buffer = "color1" if twist == "indexed" else "color"
    walked = ask("dump", path, "--draw", "all", "--buffer", buffer, "--alpha", "-o", "all")["pictures"]
    visits = [8, 7, 2, 6, 1, len(walked) - 1]
    answer = step(path, ["show --alpha", f"buffer {buffer}",
                         *(line for draw in visits for line in (f"goto {draw}", f"dump {draw}.png"))])
    for draw in visits:
        assert numpy.array_equal(read_picture(f"{draw}.png"), read_picture(walked[draw]["path"])), draw
    assert len({read_picture(f"{draw}.png").tobytes() for draw in visits}) == len(visits)
    assert twist != "none" or answer["starts"] == 2
