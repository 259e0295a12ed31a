"""What scripts can rely on: the commands, options, variables and routes, and the JSON keys that the manual shows.

Run as a program, it adds what is new to tests/compatibility/interface.txt. It removes nothing.
With --names it leaves out the keys and routes, which take a while to collect.
"""
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from profiling import GL, program
from steering import DEMO, started, viewing
from support import ROOT, SHIM, ask, built, glspy, run

LIST = ROOT / "tests/compatibility/interface.txt"
CAPTURE_QUESTIONS = [
    "info", "calls", "draws", "outline", "replay --verify", "dump -o f.png",
    "dump --draw 1 --overlay highlight -o f.png",
    "step", "state --draw 1 --diff 0", "shader --draw 1", "resources", "resource texture:1", "mesh --draw 1",
    "why --draw 1", "why", "pixel 4 4 --skip 1", "time --runs 2", "lint", "stack --draw 1", "compare frame.glspy",
    "export --format c -o source", "export --format html --no-diagnose -o f.html", "export --format perfetto -o f.json"]
PROFILE_QUESTIONS = [
    "info", "report --tree top-down", "report --function decode_texture", "report --slowest", "threads",
    "source --function decode_texture --assembly --lines 1-99", "compare run.glspy --tree",
    "export --format pprof -o f.pprof", "export --format folded -o f.txt"]
ROUTES = [
    "session", "programs", "captures/0/info", "captures/0/calls", "captures/0/picture", "captures/0/verify",
    "captures/0/outline", "captures/0/state?draw=1", "captures/0/shader?draw=1", "captures/0/resources",
    "captures/0/resource?object=texture:1", "captures/0/mesh?draw=1", "captures/0/why?draw=1",
    "captures/0/pixel?x=4&y=4",
    "captures/0/time?runs=2", "captures/0/lint", "captures/0/stack?draw=1", "captures/0/edits",
    "captures/0/diagnose?seconds=2", "captures/0/with/0/compare", "captures/1/report", "captures/1/source",
    "captures/1/threads", "captures/1/overview", "captures/1/timeline", "programs/PID/frames", "programs/PID/preview",
    "programs/PID/shaders"]
ORDERS = {"overrides": {"names": "none"}, "pace": {"ms": "0"}, "pause": {}, "step": {}, "resume": {}, "capture": {},
          "edit": {"group": "1", "program": "0", "stage": "fragment"}, "diagnose": {"seconds": "2"}}
# What is there or not as the machine's timing, or its perf events, have it. The tests of each command look into these.
BY_CHANCE = re.compile(r"key \S*(run|profile|report|source|threads|symbolicate|diagnose|ps|programs|"
                       r"overview|timeline|frames)"
                       r"\b\S* \S*\.(hints|slow_calls|top_draws|top_functions|experiments|parts|missing_symbols|advice|"
                       r"marks|saturated|overhead|programs|waiter|holder|gpu_ms|callees|machine)\b.")


def keys_of(value, path=""):
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, path + "[]")}
    if not isinstance(value, dict):
        return set()
    return {key for name, item in value.items() for key in {f"{path}.{name}"} | keys_of(item, f"{path}.{name}")}


def terms(*words):
    return re.findall(r"(?m)^  ([\w-]+)", glspy(*words).stdout)


def names():
    found = {f"override {name}" for name in terms("help", "overrides")}
    for command in terms("--help"):
        options = re.findall(r"(?m)^  (?:(-\w),)? +(--[\w-]+)", glspy("help", command).stdout)
        found |= {f"command {command}"} | {f"option {command} {name}" for pair in options for name in pair if name}
    read = SHIM.read_bytes()
    found |= {f"variable {name}"
              for name in terms("help", "variables") if name.removeprefix("GLSPY_").encode() + b"\0" in read}
    symbols = [line.split()[-1] for line in run("nm", "-D", "--defined-only", SHIM).stdout.splitlines()]
    found |= {f"symbol {name}" for name in symbols if not re.match(r"gl(?!X)[A-Z]", name)}  # GL's are generated
    header = (ROOT / "include/glspy.h").read_text()
    return found | {f"function {name}" for name in re.findall(r"(?m)^static .* (glspy_(?!find)\w+)\(", header)}


def answers():
    """Pairs of what was asked and the answer. Writes to the current folder."""
    staircase, loader = built("probes", "staircase"), program("loader", *GL)
    yield "run", ask("run", "--log", "f.csv", "--budget", "p99=9999", "--", staircase)
    yield "log", dict.fromkeys(Path("f.csv").read_text().splitlines()[0].split(","))
    yield "capture", ask("capture", "--frame", 3, "--stacks", "-o", "frame.glspy", "--", staircase)
    yield "profile", ask("profile", "--threads", "-o", "run.glspy", "--", loader)
    yield "symbolicate", ask("symbolicate", "run.glspy", "--symbols", loader, "--once")
    yield "doctor", ask("doctor")
    for path, questions in ("frame.glspy", CAPTURE_QUESTIONS), ("run.glspy", PROFILE_QUESTIONS):
        for command, *words in map(str.split, questions):
            yield command, ask(command, path, *words, input="next\n")
    with started(*DEMO) as drawing, viewing("frame.glspy", "run.glspy") as viewer:
        for command, *words in ["ctl"], ["watch", "--frames", 2], ["edit"], ["diagnose", "--seconds", 2]:
            yield command, ask(command, "--pid", drawing.pid, *words)
        yield "ps", ask("ps")
        for route, body in [(route, None) for route in ROUTES] + [(f"programs/PID/{name}", body)
                                                                  for name, body in ORDERS.items()]:
            response = viewer.fetch("api/" + route.replace("PID", str(drawing.pid)), None
                                    if body is None else json.dumps(body))
            if response.status == 200:
                yield "api/" + re.sub(r"/\d/", "/ID/",
                                      route.partition("?")[0]), json.loads(response.body.partition(b"\n")[0])


def quoted(text):
    return {word for span in re.findall(r"`([^`]*)`", text) for word in re.findall(r"(?<![\w-])[a-z]\w*", span)}


def documented(asked):
    """The names in the manual's rows for a command or route, in the rows of the commands that those refer to, and in
    the paragraphs about all answers. A route that gives a command's answer is covered by the command."""
    log = quoted((ROOT / "docs/timing.md").read_text().partition("## The log")[2].partition("\n## ")[0])
    if asked == "log":
        return log
    is_route = asked.startswith("api/")
    lines = (ROOT / "docs" / ("viewer.md" if is_route else "reference.md")).read_text().splitlines()
    rows = [line.split("|") for line in lines if line.startswith("|")]
    if is_route:
        return quoted(" ".join(row[-2] for row in rows if asked.rpartition("/")[2] in quoted(row[1])))
    shown = " ".join(row[-2] for row in rows if re.match(rf" `{asked}\b", row[1]))
    referred = re.findall(r"(?:hose of|[Aa]s|as in) `(\w+)", shown) + ["calls"] * bool(re.search("(a|the) call", shown))
    paragraphs = " ".join(line for line in lines if not line.startswith("|"))
    return quoted(shown + paragraphs).union(*map(documented, referred), log if "the log's" in shown else ())


def is_within(key, shown):
    return all(name in shown or name.removesuffix("_count") in shown for name in re.findall(r"\w+", key))


def keys():
    found = set()
    for asked, answer in answers():
        shown = documented(asked)
        found |= {f"key {asked} {key}" for key in keys_of(answer) if is_within(key, shown)}
        found |= {f"route {asked}"} if asked.startswith("api/") else set()
    return found


def main():
    os.environ["EGL_PLATFORM"] = "surfaceless"
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        steady = [] if "--names" in sys.argv else [line for line in keys() & keys() if not BY_CHANCE.match(line)]
    LIST.write_text("".join(f"{line}\n" for line in sorted({*LIST.read_text().splitlines(), *names(), *steady})))


if __name__ == "__main__":
    main()
