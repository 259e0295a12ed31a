"""Fails if a folder includes a header of a folder or library that docs/architecture.md does not give it."""
import re
import sys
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
    "common/json": {"common/base", "cjson", "unistr.h"},
    "common/symbols": {"common/base", "elfutils", "dwarf.h", "libiberty"},
    "interposer": WITHOUT_GL | {"common/gl", "khronos"},
    "replay": COMMON | {"khronos", "epoxy", "glslang", "stb", "libdeflate.h", "cjson"},
    "profiler/runtime": {"common/base", "common/guest", "common/protocol"},
    "profiler": WITHOUT_GL | {"common/json", "common/symbols", "capstone", "cjson"},
    "analysis": ABOVE_ANALYSIS | {"libdeflate.h"},
    "viewer": ABOVE_ANALYSIS | {"microhttpd.h"},
    "cli": ABOVE_ANALYSIS | {"viewer", "editline", "uniwidth.h"},
}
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


def main() -> None:
    complaints = []
    for file in sorted({file for folder in MAY_USE for file in (ROOT / folder).rglob("*.[ch]")}):
        name = str(file.relative_to(ROOT))
        allowed, text = {owner_of(name)} | MAY_USE[owner_of(name)] | FREE, file.read_text()
        complaints += [f"{name}: {owner_of(name)}/ may not use {header}"
                       for header in re.findall(r'(?m)^#\s*include [<"](.*)[>"]', text)
                       if owner_of(header) not in allowed]
        if file.suffix == ".h" and not text.startswith("/*"):
            complaints.append(f"{name}: a header starts by saying what it offers")
    if complaints:
        sys.exit("\n".join(complaints))


if __name__ == "__main__":
    main()
