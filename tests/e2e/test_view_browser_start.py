"""The browser's command line, which every user can read, gives nobody else the viewer."""
import http.client
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from steering import until
from support import GLSPY, run

NOBODY = 65534


@pytest.fixture
def urls():
    """The printed URL, and the one that xdg-open was given."""
    Path("xdg-open").write_text('#!/bin/sh\necho "$1" >given.part && mv given.part given\n')
    Path("xdg-open").chmod(0o755)
    env = os.environ | {"DISPLAY": ":none", "PATH": f"{Path.cwd()}:{os.environ['PATH']}"}
    with subprocess.Popen([GLSPY, "view"], env=env, stdout=subprocess.PIPE, text=True) as viewer:
        try:
            printed = viewer.stdout.readline().strip()
            until(Path("given").exists)
            yield urlsplit(printed), urlsplit(Path("given").read_text().strip())
        finally:
            viewer.terminate()


def test_the_browser_reaches_the_page_without_the_token_on_its_command_line(urls):
    printed, given = urls
    assert printed.path.strip("/") not in given.geturl()
    connection = http.client.HTTPConnection(given.netloc)
    connection.request("GET", given.path)
    assert connection.getresponse().getheader("Location") == printed.path


def test_another_user_who_reads_that_command_line_is_refused(urls):
    if os.geteuid() != 0:
        pytest.skip("only root can act as another user")
    request = (f"import http.client, os, encodings.idna; os.setuid({NOBODY}); "
               f"c = http.client.HTTPConnection({urls[1].netloc!r}); c.request('GET', {urls[1].path!r}); "
               "print(c.getresponse().status)")
    assert run(sys.executable, "-c", request).stdout == "403\n"
