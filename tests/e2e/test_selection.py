"""The suite's own gates: the sample for AddressSanitizer, and the bound on skipped tests."""
import sys
from pathlib import Path

import pytest

from selection import BRIEF_SHARE, MOST_SKIPS
from support import ROOT, run

pytestmark = pytest.mark.unsanitized("runs none of glspy's code")


def suite(*options, status=0, **env):
    return run(sys.executable, "-B", "-m", "pytest", "-q", "-p", "selection", "-p", "no:cacheprovider", *options,
               env={"PYTHONPATH": str(ROOT / "tests/e2e"), "SANITIZER": "", **env}, status=status).stdout


def test_the_sample_varies_and_always_holds_the_hostile_tests():
    def chosen(seed, sanitizer):
        listing = suite("--brief", "--collect-only", SAMPLE_SEED=seed, SANITIZER=sanitizer)
        return {line.partition("::")[2] for line in listing.splitlines() if "::" in line}

    Path("test_made.py").write_text(
        f"import pytest\n@pytest.mark.parametrize('n', range({40 * BRIEF_SHARE}))\ndef test_plain(n): pass\n"
        "@pytest.mark.hostile\ndef test_hostile(): pass\n"
        "@pytest.mark.hostile\n@pytest.mark.unsanitized('why')\ndef test_unfit(): pass\n")
    first, second, rest = chosen("a", "libasan.so"), chosen("b", "libasan.so"), chosen("a", "")
    assert "test_hostile" in first & second and "test_unfit" in rest
    assert 20 < len(first) < 60 and len(first & second) < 10
    assert not first & rest and len(first | rest) == 40 * BRIEF_SHARE + 2


@pytest.mark.parametrize("reason, start, options", [("not supported: GL_X", "not supported", ["-n", 1]),
                                                    ("no mood", "", [])])
def test_too_many_skips_fail_the_run(reason, start, options):
    for excess in 0, 1:
        Path("test_made.py").write_text(f"import pytest\n@pytest.mark.parametrize('n', range({MOST_SKIPS[start]} + "
                                        f"{excess}))\ndef test_it(n): pytest.skip({reason!r})\n")
        assert ("were skipped" in suite(*options, status=excess)) == bool(excess)
