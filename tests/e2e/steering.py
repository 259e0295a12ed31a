"""Programs and viewers that run while a test steers them."""
import contextlib
import http.client
import json
import os
import subprocess
import time
from urllib.parse import urlsplit

import numpy

from support import BUILD, GLSPY, SHIM, preload, run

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


class Viewer:
    def __init__(self, process):
        self.process = process
        self.url = urlsplit(process.stdout.readline().strip())

    def fetch(self, path, body=None, headers=None, method=None):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.url.port, timeout=60)) as connection:
            connection.request(method or ("GET" if body is None else "POST"),
                               path if path.startswith("/") else self.url.path + path, body, headers or {})
            response = connection.getresponse()
            response.body = response.read()
            return response

    def api(self, path, body=None, status=200):
        response = self.fetch(f"api/{path}", None if body is None else json.dumps(body))
        assert response.status == status, response.body
        return json.loads(response.body.partition(b"\n")[0])

    def children(self):
        return [int(pid) for pid in run("pgrep", "-P", self.process.pid).stdout.split()]


@contextlib.contextmanager
def viewing(*words):
    with subprocess.Popen([GLSPY, "view", "--no-browser", *words], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Viewer(process)
        finally:
            process.terminate()


def until(holds):
    deadline = time.monotonic() + 30
    while not (value := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value
