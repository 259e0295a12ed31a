"""Scripts keep working, and saved files keep opening. docs/architecture.md says how to add to both."""
import json
import shutil

import pytest

import interface
from support import ROOT, ask

SAVED = sorted((ROOT / "tests/compatibility").glob("*/*.glspy"))
PROMISED = set(interface.LIST.read_text().splitlines())


def test_no_name_has_gone_and_each_new_one_is_listed():
    assert interface.names() == {line for line in PROMISED if not line.startswith(("key ", "route "))}


@pytest.mark.unsanitized("other tests ask the same")
def test_no_route_or_key_has_gone():
    assert {line for line in PROMISED if line.startswith(("key ", "route "))} - interface.keys() == set()


def as_far_as(earlier, now):
    """The answer without the keys that it has gained."""
    if isinstance(earlier, dict) and isinstance(now, dict):
        return {key: as_far_as(earlier[key], value) for key, value in now.items() if key in earlier}
    if isinstance(earlier, list) and isinstance(now, list) and len(earlier) == len(now):
        return list(map(as_far_as, earlier, now))
    return pytest.approx(now) if isinstance(now, float) else now


@pytest.mark.parametrize("path", SAVED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_file_of_a_release_gives_the_answers_that_it_gave(path):
    shutil.copy(path, "f.glspy")
    for line in path.with_suffix(".jsonl").read_text().splitlines():
        (command, *words), earlier = json.loads(line)
        assert as_far_as(earlier, ask(command, "f.glspy", *words)) == earlier, command
