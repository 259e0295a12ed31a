"""Our libraries are guests in the program: its descriptors, its end and its sandbox are its own."""
import functools
import os
import re
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from profiling import GL, METHODS, builds, compile_to, record, running
from steering import DEMO, started, until
from support import BUILD, GLSPY, ROOT, SHIM, ask, built, glspy, log_rows, messages, preload, run, verify

FILTERED = pytest.mark.unsanitized("a sanitizer makes system calls of its own")
RECORDING = {"GLSPY_LOG": "f.csv", "GLSPY_OUT": "f.glspy"}


@functools.cache
def guest(name):
    return compile_to(Path(builds.name) / name, next((ROOT / "tests/guest").glob(f"{name}.c*")), *GL, "-ldl")


def in_shell(setup, *command):
    return ["sh", "-c", f'{setup}; exec "$@"', "sh", *command]


def check_saves():
    assert [path.read_text() for path in sorted(Path().glob("save*.dat"))] == ["SAVE\nEND\n"] * 6


def check_log(frames):
    assert [int(row["frame"]) for row in log_rows("f.csv")] == list(range(frames))


@pytest.fixture
def private_runtime():
    """Not under tmp_path, which is too long for a socket's name."""
    with tempfile.TemporaryDirectory() as folder:
        yield {"GLSPY_RUNTIME_DIR": folder}


# Descriptors

@pytest.mark.parametrize("how, frames", [("closefrom", "0-8"), ("closefrom", "8"), ("close_range", "4-8"),
                                         ("dup2", "4-8"), ("dup2", "8"), ("standard", "4-8")])
def test_the_log_and_the_capture_go_on_after_the_program_takes_our_descriptors(how, frames):
    run(guest("descriptors"), how, env=preload(SHIM) | RECORDING | {"GLSPY_CAPTURE": frames})
    check_saves()
    check_log(12)
    verify("f.glspy")


def test_the_trigger_key_is_watched_over_a_new_connection_once_the_first_is_taken(x11):
    run(guest("descriptors"), "closefrom", env=preload(SHIM) | {"DISPLAY": x11["DISPLAY"], "GLSPY_TRIGGER": "F12"})
    check_saves()


def test_the_programs_descriptors_have_their_usual_numbers():
    with_us = run(guest("descriptors"), "none", env=preload(SHIM) | RECORDING | {"GLSPY_CAPTURE": "all"})
    assert with_us.stdout == run(guest("descriptors"), "none").stdout


def test_commands_reach_a_program_that_has_closed_our_socket():
    with started(guest("descriptors"), "closefrom", "100000") as process:
        process.stdout.readline()
        until(lambda: Path("save5.dat").exists())
        until(lambda: glspy("ctl", "--pid", process.pid, status=None).returncode == 0)
        assert [each["drawing"] for each in ask("ps")["programs"] if each["pid"] == process.pid] == [True]


def test_a_log_that_cannot_be_opened_again_is_an_error():
    os.mkfifo("f.csv")
    with running("sh", "-c", "cat f.csv; rm f.csv; echo mine > f.csv", stdout=subprocess.PIPE) as reader:
        with running(GLSPY, "run", "--log", "f.csv", "--", guest("descriptors"), "late",
                     stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, stdin=subprocess.PIPE) as command:
            reader.wait(30)
            errors = command.communicate("\n", timeout=30)[1]
    assert command.returncode == 2 and "cannot be opened again" in errors
    assert Path("f.csv").read_text() == "mine\n"
    check_saves()


@pytest.mark.parametrize("closed", ["2>&-", "<&- >&- 2>&-"])
def test_closed_standard_streams_spoil_no_capture_or_profile(closed):
    program = [guest("descriptors"), "none"]
    run(*in_shell(f"exec {closed}", *program), env=preload(SHIM) | RECORDING | {"GLSPY_CAPTURE": "0-3"})
    check_saves()
    check_log(12)
    verify("f.glspy")
    run(*in_shell(f"exec {closed}", GLSPY, "profile", "--threads", "-o", "p.glspy", "--", *program), status=None)
    check_saves()
    assert ask("report", "p.glspy")["frame_count"] == 12


def test_messages_reach_the_command_after_the_program_has_reused_standard_error():
    assert "drew 12 frames" in glspy("run", "--", guest("descriptors"), "standard").stderr
    check_saves()


def test_a_program_may_fill_a_small_descriptor_table():
    done = glspy("capture", "--frame", "4-8", "-o", "f.glspy", "--log", "f.csv", "--",
                 *in_shell("ulimit -n 24", guest("descriptors"), "fill"))
    assert done.stdout == run(guest("descriptors"), "none").stdout
    check_saves()
    check_log(12)
    verify("f.glspy")


def test_the_sweep_removes_only_what_a_shim_has_left(private_runtime):
    folder = Path(private_runtime["GLSPY_RUNTIME_DIR"])
    with running(*DEMO, env=os.environ | preload(SHIM) | private_runtime | {"GLSPY_LOG": "f.csv"}) as killed:
        until(lambda: len(list(folder.iterdir())) == 2)
    assert {path.suffix for path in folder.iterdir()} == {".sock", ".claim"}
    unused = 9999999  # above every process id
    mine = ["2025-taxes.ods", f"{unused}", f"{unused}.sock", f"{unused}-1-a.claim", f"{killed.pid}.sock.txt"]
    for name in mine:
        (folder / name).write_text("mine")
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as server:
        server.bind(str(folder / f"{unused - 1}.sock"))
        server.listen()
        (folder / f"{unused}.lock").touch()
        run(built("probes", "gradient"), env=preload(SHIM) | private_runtime)
    assert {path.name for path in folder.iterdir()} == {*mine, f"{unused - 1}.sock", f"{unused}.lock"}


# The program's end

@pytest.mark.unsanitized("its heap is not where the shim looks for C++ streams")
@pytest.mark.parametrize("last_act, complaint", [("", None), ("draw", None), ("hang", "did not finish"),
                                                 ("crash", "crashed")])
def test_ending_a_program_flushes_its_streams_and_runs_its_exit_handlers(last_act, complaint):
    done = glspy("run", "--frames", 20, "--log", "f.csv", "--", guest("buffered"), last_act, timeout=30)
    lines = "".join(f"{frame}\n" for frame in range(20))
    assert [Path(f"{name}.txt").read_text() for name in ("stdio", "global", "local", "heap")] == [lines] * 4
    assert done.stdout == lines and Path("handler.txt").read_text() == "saved\n"
    said = [line for line in messages(done) if "exit handlers" in line]
    assert [complaint in line for line in said] == [True] if complaint else said == []
    check_log(20)


@pytest.mark.parametrize("words", [["profile", "--duration", 2], ["diagnose", "--seconds", 2]])
def test_other_commands_end_their_program_as_politely(words):
    glspy(*words, "--", guest("buffered"))
    assert Path("handler.txt").read_text() == "saved\n"
    assert Path("local.txt").read_text() == Path("stdio.txt").read_text() != ""


def test_ending_after_a_capture_is_as_polite_without_the_command():
    run(guest("buffered"), "draw", env=preload(SHIM) | RECORDING | {"GLSPY_CAPTURE": "3", "GLSPY_EXIT": "1"})
    assert Path("local.txt").read_text() == "0\n1\n2\n3\n" and Path("handler.txt").read_text() == "saved\n"
    verify("f.glspy")


@pytest.mark.parametrize("parent", [["sh", "-c", "sh -c 'kill -USR2 $$'; true"],
                                    ["python3", "-c", "import os; os.system('kill -USR2 $$')"]])
def test_a_child_that_a_signal_kills_is_named(parent):
    said = [line for line in messages(glspy("run", "--", *parent, status=None)) if "killed" in line]
    assert len(said) == 1 and f"a child of {parent[0]}" in said[0] and f"signal {signal.SIGUSR2.value}" in said[0]


def test_a_closed_pipe_is_no_news():
    assert "killed" not in glspy("run", "--", "sh", "-c", "yes | head -1", status=None).stderr


# Sandboxes

NETWORK = "socket,accept4,poll,ppoll,recvmsg,sendmsg"
BROWSER = NETWORK + ",timer_create,timer_delete,prctl,getrusage,sched_getaffinity,getppid,gettid"
FILES = "open,openat,unlink,unlinkat,rename,renameat,access,faccessat,readlink,readlinkat,newfstatat,statx"
WAYS = pytest.mark.parametrize("way, action", [("prctl", "kill"), ("seccomp", "trap"), ("libseccomp", "kill"),
                                               ("seccomp", "fail")])


@FILTERED
@WAYS
@pytest.mark.parametrize("frames", ["2-8", "8"])
def test_a_program_may_forbid_all_that_it_does_not_need(way, action, frames):
    done = run(guest("sandboxed"), way, action, "all", env=preload(SHIM) | RECORDING | {"GLSPY_CAPTURE": frames})
    assert done.stdout == "done\n" and "enters a sandbox in which glspy can write nothing" in done.stderr


@FILTERED
@WAYS
def test_what_a_sandbox_allows_still_works(way, action):
    done = glspy("capture", "--frame", 8, "-o", "f.glspy", "--log", "f.csv", "--", guest("sandboxed"), way, action,
                 BROWSER)
    assert done.stdout == "done\n" and "--pid cannot reach it" in done.stderr
    check_log(12)
    verify("f.glspy")


@FILTERED
def test_a_sandbox_without_files_still_gives_a_summary_and_names_the_lost_capture():
    assert ask("run", "--frames", 9, "--", guest("sandboxed"), "prctl", "kill", FILES)["frames"] == 9
    done = glspy("capture", "--frame", 8, "-o", "f.glspy", "--", guest("sandboxed"), "prctl", "kill", FILES, status=2)
    assert done.stdout == "done\n" and "forbids" in done.stderr and not Path("f.glspy").exists()


@FILTERED
@pytest.mark.parametrize("action, calls", [("kill", NETWORK + ",timer_create,getrusage"), ("trap", NETWORK),
                                           ("fail", NETWORK), ("kill", NETWORK + ",wait4,clone,fork,vfork")])
def test_an_inherited_sandbox_is_respected(action, calls):
    """Only the filter that forbids making a process needs a launcher that has the shim."""
    settings = [f"{name}={value}" for name, value in (preload(SHIM) | RECORDING | {"GLSPY_CAPTURE": "8"}).items()]
    done = run(guest("sandboxed"), "prctl", action, calls, "--", "env", *settings, guest("sandboxed"), "", "", "",
               env=preload(SHIM) if "clone" in calls else None)
    assert done.stdout == "done\n" and "--pid" in messages(done)[0]
    check_log(12)
    verify("f.glspy")


@FILTERED
@METHODS
@pytest.mark.parametrize("calls", ["all", BROWSER, "rt_sigreturn,timer_create"])
def test_a_sandboxed_program_can_be_profiled(method, calls):
    done = record(guest("sandboxed"), "seccomp", "kill", calls, options=["--threads"], method=method)
    answer = ask("report", "run.glspy")
    assert "done\n" in done.stdout and answer["frame_count"] == 12
    assert any("sandbox forbids" in line for line in answer["warnings"])


@pytest.mark.unsanitized("the program has an allocator of its own")
def test_a_program_whose_allocator_locks_a_mutex_can_be_profiled():
    assert "libno-such-library.so" in record(guest("own_allocator"), options=["--threads"], timeout=20).stdout


@FILTERED
def test_a_sandboxed_program_is_listed_and_commands_say_why_they_cannot_reach_it():
    with started(guest("sandboxed"), "prctl", "kill", "accept4", "100000") as process:
        assert "forbids accept4" in process.stderr.readline()
        [listed] = [each for each in ask("ps")["programs"] if each["pid"] == process.pid]
        assert listed["drawing"] and listed["sandboxed"] and listed["frame"] > 4
        assert "sandbox" in glspy("ctl", "--pid", process.pid, "--pause", status=2).stderr


def test_listing_does_not_even_wake_a_program(private_runtime):
    with started(*DEMO, env=private_runtime) as process:
        glspy("ctl", "--pid", process.pid, "--pause", env=private_runtime)
        status = Path(f"/proc/{process.pid}/status")

        def switches():
            return re.findall(r"State:\s+(\w)|\svoluntary_ctxt_switches:\s+(\d+)", status.read_text())

        until(lambda: len(list(Path(f"/proc/{process.pid}/fd").glob("96?"))) == 2 and switches()[0][0] == "S")
        before = switches()
        assert [each["paused"] for each in ask("ps", env=private_runtime)["programs"]] == [True]
        assert switches() == before


# Functions that make no system call, or only those without which no program gets memory, waits on a lock or ends.
HARMLESS = re.compile(r"""(__)?(str|stp|mem(?!fd)|v?(as|sn)printf|to(lower|upper)|pthread_(mutex|cond|attr|key)_|ZSTD_|
    _ITM_|ctype_|cxa_|sig(add|del|empty|fill|ismember)|dl(addr|error|v?sym|close|_iterate)|aeabi_|isoc|fw|fpending)\w*|
    (__)?(malloc|calloc|realloc|free|bsearch|basename|(secure_)?getenv|setenv|getauxval|environ|errno_location|
    gmon_start__|progname|program_invocation_short_name|register_atfork|stack_chk_fail|libc_single_threaded|
    libc_current_sigrtmax|pthread_(once|self|setspecific|getcpuclockid|timedjoin_np|equal|detach)|sem_\w+|abort|_?exit|dirfd|
    stdout|stderr|_IO_list_all|fbufsize|ftrylockfile|funlockfile|glspy_sandbox|tls_get_addr)""", re.VERBOSE)
# The guard of opendir or fopen covers the first four. The others do the program's own work, or ask the sandbox first.
COVERED = {"readdir64", "closedir", "getline", "getdelim", "__getdelim", "fclose", "fflush_unlocked", "syscall"}


@pytest.mark.unsanitized("it reads the libraries' symbols")
@pytest.mark.parametrize("name", ["libglspy.so", "libglspy-timer.so", "libglspy-threads.so", "libglspy-counts.so"])
def test_every_function_that_may_make_a_system_call_has_a_guard(name):
    """A new one needs a line in common/guest/guarded_calls.c."""
    guarded = set(re.findall(r" __wrap_(\w+)", run("nm", BUILD / "objects/common/guest/guarded_calls.o").stdout))
    used = set(re.findall(r"[Uw] (\w+)", run("nm", "-D", "--undefined-only", BUILD / name).stdout))
    assert {function for function in used - guarded - COVERED if not HARMLESS.fullmatch(function)} == set()
