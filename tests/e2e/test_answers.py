"""The readers of an answer agree with its writer: the text printers, the HTML export and the page's types."""
import json
import re
import shutil

import pytest

from steering import DEMO, started, until, viewing
from support import ROOT, built, capture, glspy, run

SAVED = ROOT / "tests/compatibility/format-1"
READING = r'json_(?:at|(?:optional_)?(?:number|string|bool)|array|length|for_each)\((?:\w+, )?[\w>.-]+, "(\w+)"\)'
TYPES = {
    "answers.ts": [
        ("Session", "session"), ("Programs", "programs"), ("LiveShaders", "programs/PID/shaders"),
        ("Live", "programs/PID/overrides", {"names": "tex2x2"}), ("Live", "programs/PID/frames"),
        ("Diagnosis", "captures/0/diagnose?seconds=2"),
        ("EditResult", "captures/1/edits",
         {"edits": [{"kind": "shader", "stage": "fragment", "value": "}", "for": "1"}]}),
        ("EditResult", "captures/1/edits", {"edits": [{"kind": "skip", "value": "1"}]})],
    "debugger/answers.ts": [
        ("Info", "captures/0/info"), ("Calls", "captures/0/calls"), ("Outline", "captures/0/outline"),
        ("Verification", "captures/0/verify"), ("Times", "captures/1/time?runs=2"),
        ("Picture", "captures/0/picture?draw=1&overlay=highlight&x=4&y=4"), ("Pixel", "captures/0/pixel?x=4&y=4"),
        ("State", "captures/0/state?draw=1&diff=0&all=1"), ("Resources", "captures/0/resources"),
        ("Texels", "captures/0/resource?object=texture:1"), ("BufferRows", "captures/0/resource?object=buffer:1"),
        ("Mesh", "captures/0/mesh?draw=1"), ("Why", "captures/0/why?draw=1"), ("Survey", "captures/0/why"),
        ("Findings", "captures/0/lint"), ("Shaders", "captures/0/shader?draw=1"), ("Edits", "captures/1/edits")],
    "profile/answers.ts": [
        ("Overview", "captures/2/overview"), ("Report", "captures/2/report?tree=top-down"),
        ("Report", "captures/2/report?function=main"), ("Source", "captures/2/source?function=main"),
        ("Threads", "captures/2/threads"), ("Lanes", "captures/2/timeline")],
    "compare/answers.ts": [("Runs", "captures/2/with/2/compare?tree=1"), ("Captures", "captures/0/with/3/compare")],
}


def sources(*folders):
    return "".join(path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.[ch]"))


def written_words():
    """The strings of the C code, but for those with which it reads a key."""
    code = sources("analysis", "cli", "common", "profiler", "replay", "viewer")
    return set(re.findall(r'"(\w+)"', re.sub(READING, "", code)))


def test_every_key_that_is_read_is_written_somewhere():
    """An optional key that was renamed would otherwise just never show."""
    code = sources("analysis", "cli", "viewer")
    in_templates = re.findall(r'\{([a-z][\w.]*)[:#?!}]', " ".join(re.findall(r'"(?:[^"\\\n]|\\.)*"', code)))
    read = set(re.findall(READING, code)) | set(re.findall(r"[a-z]\w*", " ".join(in_templates)))
    assert len(read) > 200 and read - written_words() == set()


@pytest.mark.unsanitized("other tests ask the same")
def test_the_pages_types_describe_real_answers(staircase):
    other = capture(4, built("probes", "staircase"))
    with started(*DEMO) as program, viewing(staircase, staircase, SAVED / "threads.glspy", other) as viewer:
        until(lambda: viewer.api(f"programs/{program.pid}/frames")["frames"])
        samples = [(file, name, viewer.api(route.replace("PID", str(program.pid)), *body))
                   for file, rows in TYPES.items() for name, route, *body in rows]
    samples.append(("debugger/answers.ts", "Info", samples[0][2]))  # the check can fail
    with open("samples.json", "w") as out:
        json.dump(samples, out)
    outcome = json.loads(run("node", ROOT / "tests/browser/check_types.js", "samples.json").stdout)
    planted = [line for line in outcome["wrong"] if line.startswith("Info.") and " is undefined" in line]
    assert len(planted) >= 10 and [line for line in outcome["wrong"] if line not in planted] == []
    # For a key that none of these answers has, it is enough that some answer could.
    assert {key.partition(".")[2] for key in outcome["unseen"]} - written_words() == set()


@pytest.mark.parametrize("name, commands", [
    ("frame", "info; calls; draws; outline; resources; lint; why; time --runs 2; state --draw 0; shader --draw 0; "
              "mesh --draw 0; pixel 1 1; why --draw 0; replay --verify; compare f.glspy"),
    ("hitch", "info; export --format html --no-diagnose -o f.html"),
    ("crash", "info; calls --setup; outline"),
    ("threads", "info; report; report --tree bottom-up; report --function main; threads; compare f.glspy"),
    ("counts", "report; source --function main"),
])
def test_the_text_of_an_answer_reads_no_key_that_it_lacks(name, commands):
    shutil.copy(SAVED / f"{name}.glspy", "f.glspy")
    for command, *words in map(str.split, commands.split(";")):
        assert glspy(command, "f.glspy", *words).stdout
