"""No command loses a file of the user's: not an input, not an older output, and not its mode or its links."""
import json
import os
import resource
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import pytest

from steering import DEMO, started
from support import GLSPY, SHIM, ask, built, capture, glspy, messages, preload, run

PROGRAM = built("probes", "staircase")
PNG = b"\x89PNG"
GREEN = "#version 100\nvoid main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }\n"

# Each ends with the option that names its output. They read f and, to compare, g.
READERS = ["dump f -o", "shader f --draw 0 --stage fragment -o", "mesh f --draw 0 -o", "replay f --diff",
           "resource f buffer:1 --format raw -o", "compare g f -o", "export f --format html --no-diagnose -o",
           "export f --format perfetto -o"]
STARTERS = ["capture --frame 1 -o", "run --log", "profile -o"]
# One for each way in which a file is written: whole, by the shim at its first frame or later, and by the recorder.
WRITERS = ["dump f -o @", f"capture --frame 0 -o @ -- {PROGRAM}", f"capture --frame 2 -o @ -- {PROGRAM}",
           f"run --log @ -- {PROGRAM}", "profile -o @ -- true"]


@pytest.fixture(autouse=True)
def inputs(staircase, in_empty_folder):
    shutil.copy(staircase, "f")
    shutil.copy(staircase, "g")


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(*words, **options):
    """Demands that no file changes, and returns the message."""
    before = contents()
    done = glspy(*words, status=2, **options)
    assert contents() == before
    return done.stderr


def words_of(command, path):
    return [path if word == "@" else word for word in command.split()]


@pytest.mark.parametrize("command", READERS)
def test_an_input_is_refused_under_any_of_its_names(command):
    os.link("f", "hard")
    os.symlink("f", "soft")
    for name in "./f", "hard", "soft":
        assert "that file itself" in refused(*command.split(), name)


def test_a_shader_that_is_read_is_an_input_too():
    Path("green.frag").write_text(GREEN)
    assert "that file itself" in refused("shader", "f", "--draw", 0, "--stage", "fragment", "--use-shader",
                                         "green.frag@0", "-o", "green.frag")


def test_the_prompt_spares_its_capture_and_its_script():
    Path("script").write_text("goto 1\ndump f\npicture -o f\nmesh -o f\ndump script\n")
    before = contents()
    with open("script") as script:
        done = glspy("step", "f", stdin=script, status=None)
    assert contents() == before and "that file itself" in done.stderr


@pytest.mark.parametrize("command", STARTERS)
def test_the_started_program_and_its_files_are_refused(command):
    os.mkdir("bin")
    shutil.copy(PROGRAM, "bin/game")
    Path("bin/start").write_text("exec game\n")
    Path("level").write_text("mine")
    env = {"PATH": f"{os.path.abspath('bin')}:{os.environ['PATH']}"}
    for output, program in [("bin/game", "bin/game"), ("bin/start", "start"), ("level", "game level"),
                            ("level", "game --level=level")]:
        assert "that file itself" in refused(*command.split(), output, "--", *program.split(), env=env)
    assert "is a program" in refused(*command.split(), "bin/game", "--", "sh", "-c", "exec game", env=env)


@pytest.mark.parametrize("variable", ["GLSPY_OUT", "GLSPY_LOG"])
@pytest.mark.parametrize("path", ["game", "level", "picture.png"])
def test_the_shim_alone_refuses_them_too(variable, path):
    shutil.copy(PROGRAM, "game")
    Path("level").write_text("mine")
    before = contents()
    done = run("./game", "level", env=preload(SHIM) | {"GLSPY_CAPTURE": "0", "GLSPY_OUT": "/dev/null", variable: path})
    assert contents() == before and any("cannot write" in line for line in messages(done))


def test_a_running_programs_files_are_refused():
    Path("level").write_text("mine")
    with subprocess.Popen(["tail", "-f", "level"], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.read(4)
            assert "that file itself" in refused("profile", "--pid", process.pid, "--duration", 1, "-o", "level")
        finally:
            process.kill()


@pytest.mark.parametrize("command", WRITERS)
def test_links_are_followed_and_the_mode_is_kept(command):
    os.mkdir("far")
    os.symlink("target", "far/dangling")
    os.symlink("far/dangling", "link")
    glspy(*words_of(command, "link"))
    for mode in 0o600, 0o664:
        Path("far/target").write_text("older")
        os.chmod("far/target", mode)
        glspy(*words_of(command, "link"), umask=0o027)
        assert stat.S_IMODE(os.stat("far/target").st_mode) == mode and os.path.getsize("far/target") > 20
    assert os.path.islink("link") and sorted(os.listdir("far")) == ["dangling", "target"]


@pytest.mark.parametrize("command", WRITERS)
def test_a_pipe_is_written_to(command):
    os.mkfifo("pipe")
    with subprocess.Popen(["cat", "pipe"], stdout=subprocess.PIPE) as reader:
        try:
            glspy(*words_of(command, "pipe"))
            assert len(reader.communicate(timeout=60)[0]) > 20 and Path("pipe").is_fifo()
        finally:
            reader.kill()


def test_a_pipe_that_nobody_reads_does_not_stop_the_program():
    os.mkfifo("pipe")
    assert "nothing reads from it" in run(PROGRAM, env=preload(SHIM) | {"GLSPY_LOG": "pipe"}).stderr


@pytest.mark.parametrize("path", ["/dev/stderr", "ci.log", "/dev/fd/{}"])
def test_a_log_to_an_open_descriptor_is_appended(path):
    Path("ci.log").write_text("earlier\n")
    with open("ci.log", "a") as log:
        subprocess.run([GLSPY, "run", "--log", path.format(log.fileno()), "--", PROGRAM], check=True,
                       stderr=subprocess.DEVNULL if "fd" in path else log, pass_fds=[log.fileno()])
    assert Path("ci.log").read_text().startswith("earlier\n") and "\nframe,frame_ms" in Path("ci.log").read_text()


def test_a_crash_does_not_cut_back_a_file_that_its_capture_is_appended_to():
    earlier = b"earlier\n" * 100000
    Path("all").write_bytes(earlier)
    with open("all", "ab") as file:
        subprocess.run([GLSPY, "capture", "--frame", "all", "-o", "/dev/stdout", "--", built("probes", "crashing")],
                       env=os.environ | {"CRASH": "abort"}, stdout=file, stderr=subprocess.DEVNULL)
    assert Path("all").read_bytes().startswith(earlier) and os.path.getsize("all") > len(earlier)


def test_standard_output_holds_the_picture_and_nothing_else():
    glspy("dump", "f", "-o", "plain.png")
    os.symlink("/proc/self/fd/1", "out")
    with open("redirected", "w") as file:
        subprocess.run([GLSPY, "dump", "f", "-o", "out"], stdout=file, check=True)
    assert os.path.islink("out") and Path("redirected").read_bytes() == Path("plain.png").read_bytes()
    assert "--json" in json.loads(glspy("dump", "f", "--json", "-o", "/dev/stdout", status=2).stdout)["error"]


@pytest.mark.parametrize("command", [*WRITERS[:-1], "export f --format perfetto -o @", "symbolicate p -o @"])
def test_a_full_disk_leaves_the_older_file_whole(command):
    Path("out").write_text("older")
    glspy("profile", "-o", "p", "--", "true")
    refused(*words_of(command, "out"), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))


def limit_files_to(size):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_a_limit_on_file_size_gives_a_message_and_not_a_signal():
    assert "ulimit -f" in refused("profile", "--", "true", **limit_files_to(1 << 20))
    with open("listing", "w") as file:
        done = subprocess.run([GLSPY, "calls", "f"], stdout=file, stderr=subprocess.PIPE, **limit_files_to(20))
    assert done.returncode == 2 and b"cannot write to standard output" in done.stderr


@pytest.mark.parametrize("action", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_started_program_inherits_the_action_for_that_signal(action):
    show = ["grep", "SigIgn", "/proc/self/status"]
    options = {"preexec_fn": lambda: signal.signal(signal.SIGXFSZ, action)}
    ignored = int(glspy("profile", "--", *show, **options).stdout.split()[1], 16)
    assert bool(ignored >> signal.SIGXFSZ - 1 & 1) == (action == signal.SIG_IGN)


@pytest.mark.parametrize("command, ending", [
    ("dump f -o p.exr", "png"), ("dump f -o p.JPG", "png"), ("dump f -o other.glspy", "png"),
    ("replay f --diff p.bmp", "png"), ("compare f g -o p.exr", "png"), ("mesh f --draw 0 -o m.ply", "csv"),
    ("mesh f --draw 0 --format obj -o m.csv", "obj"), ("export f --format html -o p.pdf", "html"),
    ("export f --format perfetto -o p.json.gz", "json"), ("capture -o p.png -- true", "glspy"),
    ("run --log t.json -- true", "csv"), ("profile -o p.json -- true", "glspy")])
def test_an_ending_that_names_another_format_is_refused(command, ending):
    assert f"end the name in .{ending}" in refused(*command.split())


def test_a_name_of_the_greatest_length_will_do():
    for _ in range(2):
        glspy("dump", "f", "-o", "p" * 255)
    assert Path("p" * 255).read_bytes().startswith(PNG)


@pytest.mark.parametrize("name, write", [
    ("profile.glspy", lambda: glspy("profile", "--", "true")),
    ("staircase-0.glspy", lambda: glspy("capture", "--frame", 0, "--", PROGRAM)),
    ("staircase-0.glspy", lambda: run(PROGRAM, env=preload(SHIM) | {"GLSPY_CAPTURE": "0"})),
    ("staircase-2.glspy", lambda: run(PROGRAM, env=preload(SHIM) | {"GLSPY_CAPTURE": "2"})),
    ("draw-0001.png", lambda: glspy("step", "f", input="goto 1\ndump\n"))])
def test_a_default_name_goes_to_the_newest_file_and_the_older_ones_are_kept(name, write):
    kept = [Path(name.replace(".", f".old-{number}.")) for number in (1, 2)]
    for older in kept:
        Path(name).write_text(older.name)
        os.chmod(name, 0o600)
        assert older.name in write().stderr
    assert [path.read_text() for path in kept] == [path.name for path in kept]
    assert os.path.getsize(name) > 50 and stat.S_IMODE(os.stat(name).st_mode) == 0o600
    assert len(contents()) == len(["f", "g", name, *kept])


def test_a_default_name_that_gets_no_new_file_keeps_its_old_one():
    Path("staircase-999.glspy").write_text("older")
    Path("profile.glspy").write_text("older")
    refused("capture", "--frame", 999, "--", PROGRAM)
    refused("profile", "--", "./missing")


def test_a_capture_of_a_running_program_keeps_an_older_one():
    with started(*DEMO) as process:
        Path(f"process-{process.pid}.glspy").write_text("older")
        assert ask("capture", "--pid", process.pid)["files"] == [os.path.abspath(f"process-{process.pid}.glspy")]
    assert Path(f"process-{process.pid}.old-1.glspy").read_text() == "older"


def test_the_cache_of_shader_sources_is_private_and_drops_the_oldest():
    cache = Path("cache/glspy")
    cache.mkdir(0o755, parents=True)
    (cache / "notes.sources").write_text("mine")
    for age in range(20):
        with open(cache / f"{age:032x}.sources", "w") as file:
            file.truncate(8 << 20)
        os.utime(file.name, (1e9 - age, 1e9 - age))
    before = set(cache.iterdir())
    capture(1, built("scenes", "program_binary"), env={"XDG_CACHE_HOME": os.path.abspath("cache")})
    stored, left = set(cache.iterdir()) - before, sorted(path.name for path in set(cache.iterdir()) & before)
    assert left == [*(f"{age:032x}.sources" for age in range(7)), "notes.sources"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in stored} == {0o600}
    assert stat.S_IMODE(cache.stat().st_mode) == 0o700
