"""Runs the journeys in tests/browser."""
import pytest

from support import ROOT, run


@pytest.mark.parametrize("script", sorted((ROOT / "tests/browser").glob("*.test.js")), ids=lambda path: path.stem)
def test_journey(script):
    assert " fail 0" in run("node", "--test", script, timeout=300).stdout
