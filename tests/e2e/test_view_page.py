"""Runs the journeys in tests/browser."""
import os

import pytest

from support import ROOT, run


@pytest.mark.parametrize("script", sorted((ROOT / "tests/browser").glob("*.test.js")), ids=lambda path: path.stem)
def test_journey(script):
    # One plants a crash, which a sanitizer would report.
    env = {"ASAN_OPTIONS": os.environ["ASAN_OPTIONS"] + ":handle_segv=0"}
    assert " fail 0" in run("node", "--test", script, env=env, timeout=300).stdout
