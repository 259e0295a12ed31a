"""export --format html: one page with the verdict, times, findings and pictures."""
import base64
import io
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import numpy
import pytest

from support import ask, built, capture, dump, glspy, read_picture


class Page(HTMLParser):
    def __init__(self, path, *options):
        super().__init__()
        self.answer = ask("export", path, "--format", "html", "-o", "the page.html", *options)
        self.tags, self.text, self.pictures, self.figure = [], "", {}, "final"
        self.feed(Path("the page.html").read_text())

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append((tag, attributes))
        self.text += " "
        if tag == "figure":
            self.figure = attributes["id"]
        if tag == "img":
            png = base64.b64decode(attributes["src"].removeprefix("data:image/png;base64,"), validate=True)
            self.pictures[self.figure] = read_picture(io.BytesIO(png))

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return {attributes[name] for _, attributes in self.tags if name in attributes}


def test_each_draw_has_its_own_picture_and_the_page_stands_alone(staircase):
    page = Page(staircase, "--no-diagnose")
    assert page.answer["draws"] == 7 and page.answer["warnings"] == []
    assert numpy.array_equal(page.pictures["final"], dump(staircase))
    for draw in range(7):
        assert numpy.array_equal(page.pictures[f"draw{draw}"], dump(staircase, "--draw", draw))
    assert "1 of 1 pictures and read-backs match" in page.text and "Costliest draws" in page.text
    assert page.values("href") <= {f"#{name}" for name in page.values("id")}
    assert all(source.startswith("data:") for source in page.values("src"))


def test_it_has_the_verdict_and_the_findings():
    path = capture(3, built("probes", "annotated"))
    page = Page(path, "--seconds", 10, "--size", 8)
    assert page.answer["warnings"] == [] and "null-viewport" in page.text and "Not available" not in page.text
    saving, low, high = map(int, re.search(r"null-viewport (-?\d+)% (-?\d+) to (-?\d+)%", page.text).groups())
    assert low <= saving <= high <= 100 and " -0%" not in page.text
    assert max(page.pictures["draw0"].shape[:2]) == 8
    findings = ask("lint", path)["findings"]
    assert findings and all(finding["message"] in page.text and finding["fix"] in page.text for finding in findings)


def test_a_programs_text_stays_text():
    name = "<img src=x onerror='a'>&amp;%s\""
    shutil.copy(built("probes", "staircase"), name)
    page = Page(capture(3, f"./{name}"), "--no-diagnose")
    assert name in page.text and page.values("onerror") == set()


def test_a_frame_of_a_longer_capture_is_chosen():
    path = capture("1-3", built("probes", "staircase"))
    assert Page(path, "--no-diagnose").answer["frame"] == 3
    page = Page(path, "--no-diagnose", "--frame", 2)
    assert sorted(page.pictures) == sorted(["final", *(f"draw{draw}" for draw in range(7, 14))])
    assert numpy.array_equal(page.pictures["final"], dump(path, "--frame", 2))


@pytest.mark.parametrize("words, cause", [
    (["-o", "no/folder.html"], "No such file"), (["-o", "."], "Is a directory"), (["-o", "copy.glspy"], "file itself"),
    (["-o", "a.html", "--frame", "9"], "frame 9"), (["-o", "a.html", "--size", "0"], "--size"),
    (["-o", "a.html", "--seconds", "1"], "--seconds")])
def test_bad_input_is_named_and_loses_nothing(staircase, words, cause):
    shutil.copy(staircase, "copy.glspy")
    assert cause in glspy("export", "copy.glspy", "--format", "HTML", *words, status=2).stderr
    assert Path("copy.glspy").read_bytes() == staircase.read_bytes() and not Path("a.html").exists()


def test_an_option_of_another_format_is_refused(staircase):
    assert "--size does not apply" in glspy("export", staircase, "--format", "c", "-o", "c", "--size", 9,
                                            status=2).stderr
