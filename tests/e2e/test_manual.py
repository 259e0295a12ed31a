"""Runs the manual's examples as they are written, page by page."""
import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from profiling import GL, SOURCES, allows_perf, compile_to
from steering import started
from support import BUILD, ROOT, capture, glspy, run

pytestmark = pytest.mark.unsanitized("preloads the shim by its bare name")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# The others build and install, which test_install.py and tests/boards do, or run on another machine.
EXAMPLE = re.compile(r"(?m)^(?:    |\$ )((?:GLSPY_\w+=\S+ |LD_PRELOAD=\S+ )+\S.*|"
                     r"glspy .*|\./game.*|cc .*|make -C .*)$")
# These go on until Ctrl-C, or for half a minute. Other tests see them through.
ENDLESS = re.compile(r"glspy (view|watch|diagnose|demo|profile --(pid|all))\b|--watch")
INTERRUPT_AFTER_S = 1


def test_every_link_leads_somewhere():
    for page in PAGES:
        for name, anchor in re.findall(r"\]\(([\w./]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else []
            assert not anchor or anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_every_path_in_the_architecture_exists():
    paths = set(re.findall(r"`([\w.]+/[\w./]*)`", (ROOT / "docs/architecture.md").read_text()))
    assert "interposer/intercept.c" in paths
    assert not [path for path in paths
                if not (BUILD / path.removeprefix("build/") if path.startswith("build/") else ROOT / path).exists()]


@pytest.fixture(scope="module")
def desk(headless, tmp_path_factory):
    """What a page takes its reader to have made already."""
    with contextlib.chdir(tmp_path_factory.mktemp("desk")):
        Path("build").mkdir()
        for name in "glspy", "glspy-demo":
            Path("build", name).symlink_to(BUILD / name)
        Path("libglspy.so").symlink_to(BUILD / "libglspy.so")
        Path("game.c").write_text((SOURCES / "game.c").read_text())
        compile_to("game", Path("game.c").absolute(), f"-I{SOURCES}", *GL)
        run("objcopy", "--only-keep-debug", "game", "build/game.debug")
        glspy("profile", "--threads", "--", "./game")
        capture(5, "./game", options=["--exit"], path="f.glspy")
        for original, copy in ("profile", "before"), ("profile", "after"), ("f", "good"), ("f", "bad"):
            shutil.copy(f"{original}.glspy", f"{copy}.glspy")
        return Path.cwd()


def run_example(line, env):
    with subprocess.Popen(["bash", "-c", f"exec env {line}"], env=os.environ | env, stdin=subprocess.DEVNULL, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            printed, _ = process.communicate(timeout=INTERRUPT_AFTER_S if ENDLESS.search(line) else 120)
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGINT)
            printed, _ = process.communicate(timeout=60)
            assert ENDLESS.search(line) and "--help`" not in printed, printed
            return printed
    # A limit on time is missed or met as the machine pleases.
    is_judged = "--budget" in line or "--fail-if-slower" in line
    assert process.returncode in ((0, 1) if is_judged else (0,)), f"{line}\n{printed}"
    return printed


def without_figures(text):
    return " ".join(re.sub(r"\d[\d,.]*", "0", text).split())


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text())],
                         ids=lambda page: page.name)
def test_the_examples_of(page, desk):
    shutil.copytree(desk, ".", symlinks=True, dirs_exist_ok=True)
    text = page.read_text()
    env = {"PATH": f"{BUILD}:{os.environ['PATH']}", "LD_LIBRARY_PATH": str(BUILD), "CPATH": str(SOURCES),
           "BROWSER": "true"}
    with contextlib.ExitStack() as stack:
        program = stack.enter_context(started("./game", env={"GAME_FRAMES": "99999999"})) if "    glspy ps" in text or \
            "--pid 4711" in text else None
        for example in EXAMPLE.finditer(text):
            line = example[1].replace("4711", str(program.pid)) if program else example[1]
            if re.match(r"glspy profile --(pid|all)", line):
                if not allows_perf():
                    continue
                line = shlex.join([*shlex.split(line, comments=True), "--duration", "0.3", "-o", "attached.glspy"])
            printed = without_figures(run_example(line, env))
            shown = re.split(r"(?m)^(?:\$ |```)", text[example.end():])[0] if example[0].startswith("$") else ""
            assert all(part.strip() in printed
                       for part in without_figures(shown.replace("...", "…")).split("…")), printed
