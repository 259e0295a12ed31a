"""Which tests run under which sanitizer, and how many of them may be skipped. conftest.py takes these hooks over."""
import collections
import functools
import hashlib
import os
import subprocess

import pytest

from support import ROOT, SANITIZER

BRIEF_SHARE = 14

# The most tests that may be skipped in one run, by how the reason starts. Without a bound, a driver that fails to
# load or a scene that asks for too much would turn tests off and leave the run green.
MOST_SKIPS = {"not supported": 20, "this system refuses perf events": 50, "": 8}


def pytest_addoption(parser):
    parser.addoption("--brief", action="store_true", help="unless -m chooses: the hostile tests and one in "
                     f"{BRIEF_SHARE} of the others under a sanitizer, and the rest without")


def pytest_configure(config):
    config.addinivalue_line("markers", "threaded: several threads run glspy's code, so ThreadSanitizer runs it too")
    config.addinivalue_line("markers", "unsanitized(why): a sanitizer would change what it measures or loads")
    config.addinivalue_line("markers", "hostile: it feeds glspy a damaged file, so --brief always sanitizes it")


@functools.cache
def sample_seed():
    """The commit, or outside a repository a hash of the sources. SAMPLE_SEED repeats the sample of another run."""
    commit = subprocess.run("git rev-parse HEAD", shell=True, cwd=ROOT, capture_output=True, text=True).stdout.strip()
    sources = (path for folder in ("cli", "common", "interposer", "replay") for path in (ROOT / folder).rglob("*.c"))
    return os.environ.get("SAMPLE_SEED") or commit or \
        hashlib.sha1(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()


def is_sampled(item):
    digest = hashlib.sha1(f"{sample_seed()} {item.path.name} {item.name}".encode()).hexdigest()
    return bool(item.get_closest_marker("hostile")) or int(digest, 16) % BRIEF_SHARE == 0


def is_brief(config):
    return config.option.brief and not config.option.markexpr


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        is_fit = not item.get_closest_marker("unsanitized")
        if is_brief(config):
            return (is_fit and is_sampled(item)) == bool(SANITIZER)
        return is_fit or not SANITIZER

    items[:] = filter(is_wanted, items)


def excess_skips(config):
    """A line for each bound that the run has passed. The workers of a parallel run have no reporter."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    counts = collections.Counter()
    for report in reporter.stats.get("skipped", []) if reporter else []:
        reason = report.longrepr[2].removeprefix("Skipped: ")
        counts[next(start for start in MOST_SKIPS if reason.startswith(start))] += 1
    return [f"{count} tests were skipped with {repr(start) if start else 'other reasons'}, and at most "
            f"{MOST_SKIPS[start]} may be; run with -rs to list them"
            for start, count in counts.items() if count > MOST_SKIPS[start]]


def pytest_sessionfinish(session):
    if session.exitstatus == pytest.ExitCode.OK and excess_skips(session.config):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter, config):
    for line in excess_skips(config):
        terminalreporter.write_line(f"FAILED: {line}", red=True)
    if is_brief(config):
        terminalreporter.write_line(f"SAMPLE_SEED={sample_seed()} chose the tests to sanitize")
