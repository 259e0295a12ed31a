"""Fails if a folder includes a header of a folder or library that docs/architecture.md does not give it,
or lists too many files."""
import re
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WITHOUT_GL = {"common/base", "common/guest", "common/stats", "common/format", "common/protocol", "common/options"}
COMMON = WITHOUT_GL | {"common/gl", "common/json", "common/symbols"}
ABOVE_ANALYSIS = COMMON | {"khronos", "replay", "profiler", "analysis", "cjson"}
MAY_USE: dict[str, set[str]] = {
    "khronos": set(),
    "common/base": set(),
    "common/guest": {"common/base"},
    "common/format": {"common/base", "common/guest", "khronos", "zstd.h", "xxhash.h"},
    "common/stats": {"common/base"},
    "common/options": {"common/base", "khronos"},
    "common/protocol": {"common/base", "common/stats", "common/options", "khronos"},
    "common/gl": {"common/base", "common/stats", "common/options", "khronos"},
    "common/json": {"common/base", "common/protocol", "cjson", "unistr.h"},
    "common/symbols": {"common/base", "elfutils", "dwarf.h", "libiberty"},
    "interposer": WITHOUT_GL | {"common/gl", "khronos"},
    "replay": COMMON | {"khronos", "glslang", "stb", "libdeflate.h", "cjson"},
    "profiler/runtime": {"common/base", "common/guest", "common/protocol"},
    "profiler": WITHOUT_GL | {"common/json", "common/symbols", "capstone", "cjson"},
    "analysis": ABOVE_ANALYSIS | {"libdeflate.h"},
    "viewer": ABOVE_ANALYSIS | {"microhttpd.h"},
    "cli": ABOVE_ANALYSIS | {"viewer", "editline", "uniwidth.h"},
}
# Within these folders, each subfolder may use only the others that are listed for it.
INNER_LAYERS: dict[str, dict[str, set[str]]] = {
    "replay": {
        "file": set(),
        "glsl": set(),
        "image": set(),
        "model": {"file"},
        "platform": set(),
        "engine": {"file", "glsl", "model", "platform"},
        "questions": {"file", "glsl", "image", "model", "engine"},
    },
    "common/gl": {
        "state": {"image"},
        "program": {"state"},
        "image": {"state", "program"},
        "timer": {"state", "program"},
        "override": {"state", "program", "image"},
    },
    "cli": {
        "core": set(),
        "capture": {"core", "live"},
        "profile": {"core", "live"},
        "live": {"core", "capture", "profile"},
        "step": {"core", "capture"},
    },
}
# The help lists the variables that the options of launching a program stand for.
EXCEPTIONS = {("cli/core/help.c", "cli/live/launching.h")}
# The engine's other headers are private to it.
ENGINE_OFFERS = {"replay.h", "program.h", "elements.h", "edits/edits.h", "loop/loop.h"}
WITHOUT_DRIVER = ("replay/file/", "replay/glsl/", "replay/model/")
MOST_FILES_IN_FOLDER = 22
# Everyone may use libc, the kernel's headers and those of Khronos.
FREE = set("""
sys linux asm arpa netinet EGL GLES2 GLES3 ctype.h dirent.h dlfcn.h elf.h errno.h execinfo.h fcntl.h float.h fnmatch.h
fts.h inttypes.h libgen.h limits.h link.h locale.h malloc.h math.h netdb.h poll.h pthread.h resolv.h sched.h semaphore.h
signal.h spawn.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h strings.h threads.h time.h
stdio_ext.h unistd.h
""".split())


def owner_of(path: str) -> str:
    if re.fullmatch(r"gl_\w+\.h", path):
        return "khronos"
    return next((folder for folder in MAY_USE if path.startswith(folder + "/")), path.split("/")[0])


def breaks_inner_layers(name: str, header: str) -> bool:
    if header.startswith("replay/engine/") and not name.startswith("replay/engine/"):
        if header.removeprefix("replay/engine/") not in ENGINE_OFFERS:
            return True
    for folder, layers in INNER_LAYERS.items():
        user, used = (re.match(rf"{folder}/(\w+)/", path) for path in (name, header))
        if user and used and used[1] not in {user[1]} | layers.get(user[1], set()):
            return (name, header) not in EXCEPTIONS
    return False


def main() -> None:
    complaints = []
    files = sorted({file for folder in MAY_USE for file in (ROOT / folder).rglob("*.[ch]")})
    for parent, count in Counter(file.parent.relative_to(ROOT) for file in files).items():
        if count > MOST_FILES_IN_FOLDER:
            complaints.append(f"{parent}/ lists {count} files; group them in subfolders")
    for file in files:
        name = str(file.relative_to(ROOT))
        allowed, text = {owner_of(name)} | MAY_USE[owner_of(name)] | FREE, file.read_text()
        complaints += [f"{name}: {owner_of(name)}/ may not use {header}"
                       for header in re.findall(r'(?m)^#\s*include [<"](.*)[>"]', text)
                       if owner_of(header) not in allowed]
        complaints += [f"{name}: this part of {owner_of(name)}/ may not use {header}"
                       for header in re.findall(r'(?m)^#\s*include "(.*)"', text) if breaks_inner_layers(name, header)]
        if name.startswith(WITHOUT_DRIVER) and re.search(r"gl(->|\.)[A-Z]|\bgl_integer\(", text):
            complaints.append(f"{name}: this folder must work without a driver")
        if file.suffix == ".h" and not text.startswith("/*"):
            complaints.append(f"{name}: a header starts by saying what it offers")
    if complaints:
        sys.exit("\n".join(complaints))


if __name__ == "__main__":
    main()
