"""Captures of tests/faults, in which each case has a name, a draw and a tile."""
import functools
import re

import pytest

from support import DRIVERS, ask, built, glspy, without

# ES 2.0 as small boards have it: no occlusion queries, no feedback, no reading of depth.
NO_QUERIES = DRIVERS["es2"] | without("EXT_occlusion_query_boolean", "NV_read_depth", "NV_read_stencil",
                                      "NV_read_depth_stencil")

SETUPS = {
    "es2-window": ("es2_faults", DRIVERS["es2"]),
    "es2-target": ("es2_faults", {"TILES_TARGET": "1"}),
    "es3-window": ("es3_faults", {}),
    "es3-target": ("es3_faults", {"TILES_TARGET": "1"}),
    "no-queries": ("es2_faults", NO_QUERIES | {"TILES_TARGET": "1"}),
    "rare": ("rare_faults", {}),
}


class Planted:
    def __init__(self, path, env, draws):
        self.path, self.env, self.draws = path, env, draws
        self.ask = functools.cache(self.ask)

    def ask(self, command, *words):
        answer = ask(command, self.path, *words, env=self.env)
        assert answer["warnings"] == []
        return answer

    def why(self, case, *words):
        return self.ask("why", "--draw", self.draws[case], *words)

    def corner(self, case):
        """The top left pixel of the case's tile."""
        row, column = divmod(list(self.draws).index(case), 8)
        return 8 * column, 56 - 8 * row


def capture_setup(folders, setup, frames):
    program, env = SETUPS[setup]
    path = folders.mktemp("faults") / "faults.glspy"
    lines = glspy("capture", "--frame", frames, "-o", path, "--", built("faults", program), env=env).stdout
    return Planted(path, env, {name: int(draw) for name, draw in re.findall(r"(?m)^(\S+) (\d+)$", lines)})


@pytest.fixture(name="planted", scope="session")
def planted_fixture(headless, tmp_path_factory):
    return functools.cache(lambda setup, frames=3: capture_setup(tmp_path_factory, setup, frames))
