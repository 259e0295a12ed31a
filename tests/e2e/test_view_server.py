"""`view` without a browser: what it refuses, and how it starts, fails and ends."""
import os
import shutil
import signal
import socket
from pathlib import Path
from urllib.parse import quote

import pytest

from steering import DEMO, started, until, viewing
from support import ask, built, glspy


def has_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except OSError:
        return True


@pytest.fixture(scope="module")
def viewer(staircase):
    with viewing(staircase) as viewer:
        yield viewer


def test_it_listens_on_loopback_with_a_new_token_and_a_strict_policy(viewer):
    assert viewer.url.hostname == "127.0.0.1" and len(viewer.url.path) == 34
    with viewing() as other:
        assert other.url.path != viewer.url.path and other.url.port != viewer.url.port
    for path in ["", "main.js", "api/session"]:
        response = viewer.fetch(path)
        policy = response.headers["Content-Security-Policy"]
        assert response.status == 200 and "default-src 'none'" in policy and "unsafe" not in policy
    assert viewer.fetch(viewer.url.path[:-1]).headers["Location"] == viewer.url.path


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/session", "/" + "0" * 32 + "/", "/api/captures/0/info"])
def test_every_request_needs_the_token(viewer, path):
    response = viewer.fetch(path)
    assert response.status == 403 and b"token" in response.body and viewer.url.path[1:-1].encode() not in response.body


@pytest.mark.parametrize("headers, status", [
    ({"Host": "example.invalid"}, 403), ({"Host": "localhost.example.invalid:80"}, 403), ({"Host": ""}, 403),
    ({"Host": "192.0.2.1"}, 403), ({"Origin": "http://example.invalid"}, 403), ({"Origin": "null"}, 403),
    ({"Origin": "http://127.0.0.1:1"}, 403),
    ({"Host": "LocalHost:8080", "Origin": "http://localhost:8080"}, 200),  # through a tunnel
])
def test_other_hosts_and_sites_are_refused(viewer, headers, status):
    assert viewer.fetch("api/session", headers=headers).status == status


def test_oversized_and_malformed_requests_are_refused(viewer):
    assert viewer.fetch("api/captures/0/edits", b"", {"Content-Length": str(1 << 30)}).status == 413
    assert viewer.fetch("api/captures/0/edits", iter([b" " * 65536] * 20)).status == 413
    assert viewer.fetch("api/session?" + "a" * 33000).status == 414
    assert viewer.fetch("api/session", headers={"Padding": "a" * 33000}).status == 431
    assert viewer.fetch("api/captures/0/edits", b"[1").status == 400
    assert viewer.fetch("api/session", method="DELETE").status == 405
    assert viewer.fetch(f"api/programs/{viewer.process.pid}/pause").status == 405
    assert viewer.api("captures/0/info")["draw_count"] == 7


def test_it_opens_no_file_that_it_was_not_given(viewer, staircase):
    other = Path(shutil.copy(staircase, "other.glspy")).resolve()
    for path in ["api/captures/1/info", "api/captures/-1/info", f"api/captures/{other}/info", f"../..{other}",
                 f"api/captures/{quote(str(other), safe='')}/info", "api/captures/0/nothing"]:
        assert viewer.fetch(path).status == 404
    for name in ["path", "output", "use-shader"]:
        viewer.api(f"captures/0/picture?{name}={other}", status=400)
    viewer.api(f"captures/0/stack?draw=0&symbols={other}", status=403)
    edit = {"kind": "use-shader", "value": str(other)}
    assert "is not a kind of edit" in viewer.api("captures/0/edits", {"edits": [edit]})["error"]
    assert viewer.api("captures/0/edits") == {"edits": []}


@pytest.mark.threaded
def test_its_answers_are_those_of_the_commands(viewer, staircase):
    assert viewer.api("captures/0/state?draw=2") == ask("state", staircase, "--draw", 2)
    glspy("dump", staircase, "--draw", 2, "-o", "dump.png")
    assert viewer.fetch("api/captures/0/picture?draw=2").body.partition(b"\n")[2] == Path("dump.png").read_bytes()
    assert "draw 99" in viewer.api("captures/0/picture?draw=99", status=422)["error"]


def test_a_replay_that_hangs_is_replaced_and_none_outlives_the_viewer(staircase):
    with viewing("--timeout", "3", staircase) as viewer:
        until(lambda: viewer.fetch("api/captures/0/picture").status == 200)
        [worker] = viewer.children()
        os.kill(worker, signal.SIGSTOP)
        assert "no answer in 3 s" in viewer.api("captures/0/picture", status=502)["error"]
        assert has_gone(worker)
        until(lambda: viewer.fetch("api/captures/0/picture").status == 200)
        [worker] = viewer.children()
        viewer.process.kill()
        until(lambda: has_gone(worker))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.threaded
def test_what_the_page_set_ends_with_the_viewer(ending):
    with started(*DEMO) as program, viewing() as viewer:
        viewer.api(f"programs/{program.pid}/overrides", {"names": "tex2x2"})
        viewer.api(f"programs/{program.pid}/pace", {"ms": "5"})
        viewer.api(f"programs/{program.pid}/pause", {})

        def status():
            answer = ask("ctl", "--pid", program.pid)
            return answer["paused"], answer["pace_ms"], answer["overrides"]
        assert status() == (True, 5, ["tex2x2"])
        viewer.process.send_signal(ending)
        until(lambda: status() == (False, 0, []))


@pytest.mark.parametrize("ending, status", [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_a_started_program_is_found_behind_its_launcher_and_ends_with_the_viewer(ending, status):
    Path("out").mkdir()
    Path("out/glspy-demo-1.glspy").write_text("older")
    with viewing("-o", "out", "--", "sh", "-c", 'echo first; "$@"; true', "sh", *DEMO) as viewer:
        [program] = until(lambda: [one for one in viewer.api("programs")["programs"] if one["started"]])
        assert viewer.api(f"programs/{program['pid']}/capture", {}) == {"id": 0}
        assert viewer.api("session")["files"][0]["path"] == "out/glspy-demo-2.glspy"
        assert Path("out/glspy-demo-1.glspy").read_text() == "older"
        viewer.process.send_signal(ending)
        assert viewer.process.wait() == status
        until(lambda: has_gone(program["pid"]))


def test_a_program_that_has_stopped_drawing_does_not_keep_the_viewer_from_ending():
    with started(built("probes", "steered")) as program, viewing() as viewer:
        with socket.create_connection(("127.0.0.1", viewer.url.port)) as client:
            client.sendall(f"POST {viewer.url.path}api/programs/{program.pid}/capture HTTP/1.1\r\n"
                           "Host: localhost\r\nContent-Length: 0\r\n\r\n".encode())
            until(Path("steered-1.glspy").exists)
            viewer.process.terminate()
            assert viewer.process.wait(timeout=30) == 0
        assert not Path("steered-1.glspy").exists()


def test_a_started_programs_failure_is_passed_on():
    with viewing("--", "sh", "-c", "exit 7") as viewer:
        until(lambda: viewer.api("programs")["started"].get("status") == 7)
        viewer.process.terminate()
        assert viewer.process.wait() == 7


def test_without_files_it_offers_those_of_its_folder(staircase):
    shutil.copy(staircase, "a b.glspy")
    Path("broken.glspy").write_text("no capture")
    Path("notes.txt").touch()
    with viewing() as viewer:
        assert [file["path"] for file in viewer.api("session")["files"]] == ["a b.glspy", "broken.glspy"]
        assert "broken.glspy" in viewer.api("captures/1/info", status=422)["error"]


def test_listen_takes_a_host_or_a_port(viewer):
    with viewing("--listen", "0.0.0.0") as wide:
        assert wide.url.hostname == socket.gethostname().lower()
        assert wide.fetch("", headers={"Host": wide.url.netloc}).status == 200
        assert wide.fetch("", headers={"Host": "example.invalid"}).status == 403
    assert "already in use" in glspy("view", "--listen", f" {viewer.url.port} ", status=2).stderr


@pytest.mark.parametrize("words, cause", [
    (["missing.glspy"], "missing.glspy"), (["--", "./missing"], "cannot start ./missing"),
    (["--listen", "127.0.0.1:x"], "not a port"), (["--listen", "70000"], "at most"),
    (["-o", "missing"], "not a folder"),
    (["--override", "tex2x2"], "a program that glspy starts"),
])
def test_bad_usage_is_named(words, cause):
    assert cause in ask("view", "--no-browser", *words, status=2)["error"]
