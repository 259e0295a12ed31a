"""make install and what it leaves, used from another folder."""
import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from support import BUILD, ROOT, glspy, run

pytestmark = pytest.mark.unsanitized("installs the plain build")


def make(*words, **options):
    return run("make", "-s", "-C", ROOT, f"BUILD={os.environ.get('BUILD_AS_GIVEN', BUILD)}", *words,
               env={"MAKEFLAGS": ""}, **options)


def files_under(folder):
    return {str(path.relative_to(folder)) for path in Path(folder).rglob("*") if not path.is_dir() or path.is_symlink()}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Staged and then moved, as a package is."""
    stage, place = tmp_path_factory.mktemp("stage"), tmp_path_factory.mktemp("place") / "my tools"
    make("install", f"DESTDIR={stage}", f"PREFIX={place}")
    return Path(f"{stage}{place}").rename(place)


def test_the_installed_command_finds_all_its_parts(prefix):
    command, scene = prefix / "bin/glspy", [prefix / "lib/glspy/glspy-demo", "--size", "32x32", "--frames", 3]
    run(command, "capture", "--frame", 1, "-o", "f.glspy", "--", *scene)
    assert json.loads(run(command, "replay", "--json", "--verify", "f.glspy").stdout)["checked"] == 1
    run(command, "profile", "--timer", "--threads", "--", *scene)
    assert json.loads(run(command, "doctor", "--json").stdout)["ok"]
    assert "drew 3 frames" in run(*scene, env={"LD_LIBRARY_PATH": prefix / "lib", "LD_PRELOAD": "libglspy.so"}).stderr


def test_pkg_config_finds_the_header(prefix):
    flags = run("pkgconf", "--cflags", "--libs", "glspy", env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}).stdout
    Path("main.c").write_text("#include <glspy.h>\nint main(void) { return glspy_is_present() ? 3 : 0; }\n")
    run("cc", "-std=c89", "-Wall", "-Wextra", "-Werror", "main.c", *shlex.split(flags))
    run("./a.out")
    run(prefix / "bin/glspy", "run", "--", "./a.out", status=3)


def test_the_man_page_has_every_command_and_no_mistake(prefix):
    done = run("man", "--warnings", "-l", prefix / "share/man/man1/glspy.1",
               env={"MANWIDTH": "200", "LC_ALL": "C.UTF-8"})
    commands = [line.split()[0]
                for line in glspy("--help").stdout.splitlines() if line.startswith("  ") and line[2] != " "]
    assert len(commands) > 30 and all(f"glspy {command} [OPTION...]" in done.stdout for command in commands)
    assert "GLSPY_CAPTURE=N|N-M|all" in done.stdout and done.stderr == ""


@pytest.mark.parametrize("line, expected", [
    ("di", ["diagnose"]), ("dump --bu", ["--buffer"]), ("capture --out", ["--output"]), ("help var", ["variables"]),
    ("run --override null-", ["null-fs", "null-viewport"]), ("export --format p", ["perfetto", "pprof"]),
    ("run -- pkgcon", ["pkgconf"]), ("info f", []),
])
def test_completion(prefix, line, expected):
    script = '. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _glspy; echo "${COMPREPLY[@]}"'
    done = run("bash", "-c", script, "bash", prefix / "share/bash-completion/completions/glspy", prefix / "bin/glspy",
               *line.split())
    assert sorted(set(done.stdout.split())) == expected and done.stderr == ""


def test_uninstall_removes_all_and_only_that(tmp_path):
    (tmp_path / "usr/lib64").mkdir(parents=True)
    (tmp_path / "usr/lib64/other.so").touch()
    places = f"DESTDIR={tmp_path}", "PREFIX=/usr", "LIBDIR=/usr/lib64"
    make("install", *places)
    assert {"usr/bin/glspy", "usr/lib64/libglspy.so", "usr/share/doc/glspy/docs/reference.md"} < files_under(tmp_path)
    make("uninstall", *places)
    assert files_under(tmp_path) == {"usr/lib64/other.so"}
    assert "absolute" in make("install", "PREFIX=here", status=2).stderr


def test_the_package_holds_a_working_glspy_and_names_its_libraries():
    package = ROOT / make("deb").stdout.splitlines()[-1]
    assert "libcjson1" in run("dpkg-deb", "--field", package, "Depends").stdout
    run("dpkg-deb", "--extract", package, "root")
    with subprocess.Popen(["root/usr/bin/glspy", "view", "--no-browser"], stdout=subprocess.PIPE, text=True) as viewer:
        assert viewer.stdout.readline().startswith("http://127.0.0.1:")
        viewer.terminate()
    assert json.loads(run("root/usr/bin/glspy", "doctor", "--json").stdout)["ok"]


def test_without_node_all_is_built_but_the_page(tmp_path, staircase):
    Path("tools").mkdir()
    for tool in Path("/usr/bin").iterdir():
        if not tool.name.startswith(("node", "np")):
            Path("tools", tool.name).symlink_to(tool)
    # From the objects that there are, so that little is compiled.
    run("cp", "-a", BUILD / "objects", BUILD / "generated", *BUILD.glob("for-*"), ".")
    built = run("make", "-s", "-C", ROOT, f"BUILD={tmp_path}", tmp_path / "glspy",
                env={"PATH": f"{tmp_path}/tools", "MAKEFLAGS": ""})
    assert "Leaving out the page" in built.stderr and not Path("web").exists()
    assert json.loads(run("./glspy", "replay", "--json", "--verify", staircase).stdout)["checked"] == 1
    with subprocess.Popen(["./glspy", "view", "--no-browser"], stderr=subprocess.PIPE, text=True) as viewer:
        assert "built without Node.js" in viewer.stderr.readline()
        viewer.terminate()
