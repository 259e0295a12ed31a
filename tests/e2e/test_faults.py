"""A program that crashes, a disk that fills, a folder or a client that vanishes, and captures without end."""
import os
import resource
import shutil
import signal
import socket
import struct
import subprocess
from pathlib import Path

import pytest

from steering import Steered, started, until, viewing
from support import GLSPY, SHIM, ask, built, glspy, preload, run, verify

CRASHING = built("probes", "crashing")


def crash(frames, status, **env):
    # A sanitizer would take the signals itself.
    env |= {name: os.environ[name] + ":handle_segv=0" for name in ("ASAN_OPTIONS", "TSAN_OPTIONS")}
    return glspy("capture", "--frame", frames, "-o", "f.glspy", "--", CRASHING, env=env, status=status)


def test_a_handler_that_is_set_in_the_crashing_frame_loses_no_call():
    assert crash("all", 5, CRASH="driver", HANDLER="_exit", HANDLER_IS_LATE="1").stdout == "handled\n"
    assert "got SIGSEGV in glBufferSubData" in reasons(verify("f.glspy", marks=["note"]))


def reasons(answer):
    return " ".join(f"{mark['subject']} {mark['reason']}" for mark in answer["marks"])


@pytest.mark.parametrize("where, handler, status, last_call, words", [
    ("driver", None, 139, "glBufferSubData", "got SIGSEGV in glBufferSubData"),
    ("own", None, 139, "glDrawArrays", "got SIGSEGV after the last call"),
    ("thread", None, 139, "glDrawArrays", "got SIGSEGV"),
    ("abort", None, 134, "glDrawArrays", "got SIGABRT"),
    ("driver", "_exit", 5, "glBufferSubData", "got SIGSEGV in"),
    ("driver", "chain", 139, "glBufferSubData", "got SIGSEGV in"),
])
def test_after_a_crash_the_file_holds_the_calls_up_to_the_fatal_one(where, handler, status, last_call, words):
    done = crash("all", status, CRASH=where, BACKLOG="1", **{"HANDLER": handler} if handler else {})
    assert done.stdout == ("handled\n" if handler else "") and "f.glspy is cut off" in done.stderr
    answer = verify("f.glspy", marks=["note"])
    assert answer["cut_off"] and answer["checked"] == 3 and words in reasons(answer)
    calls = ask("calls", "f.glspy")["calls"]
    assert (calls[-1]["name"], calls[-1]["frame"]) == (last_call, 3)
    assert len(ask("dump", "f.glspy", "--draw", "all", "-o", "pictures")["pictures"]) == 8


def test_a_crash_in_the_only_frame_keeps_an_older_file_and_says_where():
    Path("f.glspy").write_text("older")
    done = crash(3, 139, CRASH="own")
    [older] = Path().glob("f.glspy.*.old")
    assert older.read_text() == "older" and older.name in done.stderr
    assert len(ask("draws", "f.glspy")["draws"]) == 2


def test_a_crash_before_the_first_frame_ends_leaves_the_file_under_its_name():
    crash("all", 139, CRASH="own", CRASH_FRAME="0")
    assert len(ask("draws", "f.glspy")["draws"]) == 2


@pytest.mark.unsanitized("it would report the planted crash")
def test_the_shim_alone_names_the_file_at_a_crash():
    done = run(CRASHING, env=preload(SHIM) | {"GLSPY_CAPTURE": "3", "CRASH": "own"}, status=-signal.SIGSEGV)
    assert done.stderr.endswith(f"crashed; {Path('crashing-3.glspy').resolve()} holds its calls up to there\n")


def test_a_handler_that_calls_exit_leaves_a_whole_file_with_the_fatal_call():
    crash("all", 5, CRASH="driver", HANDLER="exit")
    answer = ask("calls", "f.glspy")
    assert answer["calls"][-1]["name"] == "glBufferSubData" and "ended inside it" in reasons(answer)


@pytest.mark.threaded
def test_a_signal_that_the_program_survives_leaves_no_trace():
    assert crash("0-4", 0, CRASH="driver", HANDLER="recover").stdout == "handled\nits own handler\n"
    answer = verify("f.glspy")
    assert not answer["cut_off"] and answer["checked"] == 5


def test_a_killed_program_leaves_its_whole_frames():
    assert "is cut off" in crash("all", 137, CRASH="kill").stderr
    answer = verify("f.glspy")
    assert answer["cut_off"] and answer["checked"] == 3


@pytest.mark.unsanitized("its core is terabytes")
def test_the_core_dump_shows_the_fault_as_without_the_shim():
    def fault(env):
        """The signal's number, errno and code, as the core's NT_SIGINFO note has them."""
        run(CRASHING, env=env | {"CRASH": "own"}, status=-signal.SIGSEGV, preexec_fn=allow_small_core)
        for core in Path().glob("core*"):
            start = core.read_bytes()
            core.unlink()
            return struct.unpack_from("<3i", start, start.index(b"IGISCORE\0") + 12)
        pytest.skip("this system keeps core dumps elsewhere, or makes none")

    def allow_small_core():
        resource.setrlimit(resource.RLIMIT_CORE,
                           [min(1 << 20, resource.getrlimit(resource.RLIMIT_CORE)[1] % 2**63)] * 2)

    assert fault(preload(SHIM) | {"GLSPY_CAPTURE": "all"}) == fault({}) == (signal.SIGSEGV, 0, 2)


@pytest.mark.parametrize("frames", ["all", "2"])
def test_a_disk_that_fills_fails_the_capture_and_keeps_the_older_file(frames):
    Path("f.glspy").write_text("older")
    done = glspy("capture", "--frame", frames, "-o", "f.glspy", "--", built("workloads", "drawstorm"), 20, 10, status=2,
                 env={"MESA_SHADER_CACHE_DISABLE": "true"},
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000)))
    assert "File too large" in done.stderr and done.stdout.startswith("frame_ms")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("f.glspy", "older")]


@pytest.mark.parametrize("vanish", [shutil.rmtree, lambda folder: os.rename(folder, "elsewhere")])
def test_a_folder_that_vanishes_fails_the_capture_and_the_program_runs_on(vanish):
    Path("out").mkdir()
    with subprocess.Popen([GLSPY, "capture", "--frame", "1-5", "-o", "out/f.glspy", "--", built("probes", "steered")],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdin.write("\n\n")
        process.stdin.flush()
        until(Path("out/f.glspy").exists)
        vanish("out")
        printed, complaints = process.communicate("\n" * 8)
    assert process.returncode == 2 and printed.split()[-1] == "9"
    assert "removed or moved meanwhile" in complaints and "captured frame" not in complaints


def descriptors(pid):
    return len(os.listdir(f"/proc/{pid}/fd"))


def test_a_client_that_vanishes_halfway_leaves_nothing_behind():
    with started(built("probes", "steered")) as process:
        program = Steered(process)
        program.frame()
        before = descriptors(process.pid)
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as client:
            client.connect(f"{os.environ['GLSPY_RUNTIME_DIR']}/{process.pid}.sock")
            client.send(struct.pack("<II", 1, 2))
            program.frame()
        for words in ["capture", "--when-slower-than", "9999"], ["watch"], ["diagnose"]:
            with subprocess.Popen([GLSPY, *words, "--pid", str(process.pid)], stdout=subprocess.DEVNULL) as client:
                until(lambda: program.frame() is None or descriptors(process.pid) > before)
                for _ in range(20):
                    program.frame()
                client.kill()
            until(lambda: program.frame() is None or descriptors(process.pid) == before)
        assert program.signs() <= {"unblended"} and not list(Path().glob("*.glspy*"))
        verify(program.tell("capture", "-o", "f.glspy")["files"][0])


@pytest.mark.threaded
def test_a_browser_that_vanishes_halfway_leaves_nothing_behind(staircase):
    with viewing(staircase) as viewer:
        expected = viewer.api("captures/0/why?draw=2")
        viewer.api("captures/0/time?runs=1")
        until(lambda: not sockets_beyond_the_listener(viewer))
        before = descriptors(viewer.process.pid)
        head = f" {viewer.url.path}api/captures/0/%s HTTP/1.1\r\nHost: localhost\r\n"
        for part in ["GET" + head % "info", "POST" + head % "edits" + 'Content-Length: 99\r\n\r\n{"edits": [',
                     "GET" + head % "why?draw=3" + "\r\n", "GET" + head % "picture" + "\r\n"] * 3:
            with socket.create_connection(("127.0.0.1", viewer.url.port)) as client:
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
                client.sendall(part.encode())
        assert viewer.api("captures/0/why?draw=2") == expected
        until(lambda: descriptors(viewer.process.pid) <= before)


def sockets_beyond_the_listener(viewer):
    lines = Path(f"/proc/{viewer.process.pid}/net/tcp").read_text().splitlines()
    return [line for line in map(str.split, lines) if line[1].endswith(f":{viewer.url.port:04X}") and
            line[3] in ("01", "08")]


def test_a_hundred_captures_leak_nothing():
    done = run(built("probes", "many_captures"), env=preload(SHIM, built("layers", "object_counter.so")) |
               {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"})
    early, late = [dict(zip(words[::2], map(int, words[1::2]))) for words in map(str.split, done.stdout.splitlines())]
    assert late["made"] > early["made"] + 100
    assert [late[name] for name in ("objects", "descriptors", "threads")] == \
           [early[name] for name in ("objects", "descriptors", "threads")]
    assert late["heap"] - early["heap"] < 1600
    verify("again.glspy", marks=["approximate"])
