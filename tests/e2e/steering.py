"""Programs that run while a test steers them."""
import contextlib
import json
import os
import subprocess
import time

import numpy

from support import BUILD, GLSPY, SHIM, preload

DEMO = [BUILD / "glspy-demo", "--size", "64x64"]


@contextlib.contextmanager
def started(*command, env=None):
    """Yields once the program has drawn."""
    with subprocess.Popen(command, env=os.environ | preload(SHIM) | (env or {}), text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            process.stdin.write("\n")
            process.stdin.flush()
            while "draws on" not in (line := process.stderr.readline()):
                assert line
            assert line.endswith(f"--pid {process.pid}\n")
            yield process
            assert process.poll() is None
        finally:
            process.kill()


class Steered:
    """probes/steered.c, which draws a frame when asked."""

    def __init__(self, process):
        self.process = process
        self.flat_program = int(process.stdout.readline())
        self.number = int(process.stdout.readline())

    def frame(self):
        self.process.stdin.write("\n")
        self.process.stdin.flush()
        self.number = int(self.process.stdout.readline())
        return numpy.fromfile("steered.rgba", numpy.uint8).reshape(64, 64, 4)[..., :3]

    def tell(self, command, *words, status=0):
        """Draws until the command has had its answer."""
        with subprocess.Popen([GLSPY, command, "--json", "--pid", str(self.process.pid), *map(str, words)],
                              stdout=subprocess.PIPE) as client:
            while client.poll() is None:
                self.frame()
                time.sleep(0.002)
            assert client.returncode == status
            return json.load(client.stdout)

    def signs(self):
        """Draws a frame, and says what is out of the ordinary in it."""
        picture = self.frame()
        shade = self.number % 200
        blue, ramp, streamed, empty = picture[:32, :32], picture[:32, 32:], picture[32:, :32], picture[32:, 32:]
        return {name for name, holds in {
            "stale clear": (empty != (shade, 0, 0)).any(),
            "no blue": (blue[..., 2] == 0).all(),
            "half blue": 0.4 < (blue[..., 2] == 255).mean() < 0.6,
            "unblended": (blue == (0, 0, 255)).all(),
            "hard ramp": set(ramp[..., 1].flat) == {0, 255},
            "stale upload": len(numpy.unique(streamed)) == 1 and streamed[0, 0, 0] != shade,
            "magenta ramp": (ramp == (255, 0, 255)).all(),
            "coloured ramp": (ramp[..., 1] > ramp[..., 2]).any(),
        }.items() if holds}
