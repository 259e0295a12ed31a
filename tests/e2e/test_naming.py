"""Objects that have the same name: in contexts that do not share, and one after another."""
from pathlib import Path

import pytest

from steering import Steered, started
from support import ask, built, capture, dump, glspy

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255), (0, 0, 0)
REUSING = {"force_gl_names_reuse": "true", "reuse_gl_names": "1"}


@pytest.fixture(scope="module")
def namesakes(headless, tmp_path_factory):
    return capture(3, built("probes", "namesakes"), env=REUSING, path=tmp_path_factory.mktemp("captures") / "n.glspy")


@pytest.fixture(scope="module")
def programs(namesakes):
    """The name that both share groups have, and the one that is used twice."""
    names = [draw["program"] for draw in ask("draws", namesakes)["draws"]]
    assert names[0] == names[1] != names[2] == names[3]
    return names[0], names[2]


def quarters(path, *options):
    picture = dump(path, *options)[..., :3]
    return [tuple(picture[y, x]) for y in (8, 56) for x in (8, 56)]


def refusal(*words):
    return glspy(*words, status=2).stderr


def test_an_edit_reaches_only_the_program_that_it_names(namesakes, programs):
    kept, brief = programs
    assert quarters(namesakes) == [RED, GREEN, BLUE, WHITE]
    assert quarters(namesakes, "--skip", f"program:{kept}@1") == [BLACK, GREEN, BLUE, WHITE]
    assert quarters(namesakes, "--uniform", f"gain=0@program:{kept}@2") == [RED, BLACK, BLUE, WHITE]
    assert quarters(namesakes, "--skip", f"Program {brief}#2") == [RED, GREEN, BLUE, BLACK]
    assert quarters(namesakes, "--skip", f"program:{brief}#all") == [RED, GREEN, BLACK, BLACK]
    assert quarters(namesakes, "--skip", "program:all") == [BLACK] * 4


def test_a_shader_replaces_only_that_of_the_program_that_it_names(namesakes, programs):
    kept, brief = programs
    Path("a@b.frag").write_text("void main() { gl_FragColor = vec4(1.0, 0.0, 1.0, 1.0); }\n")
    magenta = (255, 0, 255)
    assert quarters(namesakes, "--use-shader", f"a@b.frag@program:{kept}@2") == [RED, magenta, BLUE, WHITE]
    own = ask("shader", namesakes, "--draw", 2)["shaders"][0]["id"]
    assert own == f"program:{brief}@2#1"
    assert quarters(namesakes, "--use-shader", "a@b.frag", "--for", own) == [RED, GREEN, magenta, WHITE]


def test_an_ambiguous_name_is_refused_with_the_choices(namesakes, programs):
    kept, brief = programs
    for scope in f"program:{kept}", f"programs {kept}-{kept + 1}":
        assert f"one of program:{kept}@1, program:{kept}@2" in refusal("dump", namesakes, "--skip", scope)
    said = refusal("time", namesakes, "--uniform", f"gain=0@program:{brief}")
    assert f"one of program:{brief}@2#1, program:{brief}@2#2" in said and "#all" in said
    for words in ("calls", namesakes, "--object", "texture:7"), ("resource", namesakes, "texture:7"):
        assert "one of texture:7@1, texture:7@2" in refusal(*words)


def test_listings_and_resources_take_the_same_names(namesakes, programs):
    def draws(name):
        return [draw["draw"] for draw in ask("draws", namesakes, "--object", name)["draws"]]

    def color(*words):
        return [round(255 * value) for value in ask("resource", namesakes, *words, "--x", 0, "--y", 0)["at"]["value"]]

    kept, brief = programs
    assert (draws(f"program:{kept}@2"), draws(f"program:{brief}"), draws(f"program:{brief}#2")) == ([1], [2, 3], [3])
    assert (color("texture:7@1"), color("Texture 7@2")) == ([*RED, 255], [*GREEN, 255])
    assert color("texture:9#2", "--draw", 3) == [*WHITE, 255]
    assert "at that point" in refusal("resource", namesakes, "texture:9#1", "--draw", 3)
    assert ask("resource", namesakes, "texture:9", "--draw", 2)["resource"]["read_by"] == [2]


def test_listings_say_which_context_and_which_program(namesakes, programs):
    kept, brief = programs
    heading, *rows = glspy("draws", namesakes).stdout.splitlines()
    column = heading.split().index("context")
    contexts = {str(each["context"]): each["share_group"] for each in ask("info", namesakes)["contexts"]}
    assert [contexts[row.split()[column]] for row in rows] == [1, 2, 2, 2]
    outline = glspy("outline", namesakes).stdout
    assert all(part in outline for part in ("context 1", "context 2", f"program {kept}@1", f"program {kept}@2"))
    timed = ask("time", namesakes, "--runs", 3)["programs"]
    assert sorted(each["id"] for each in timed) == sorted(
        [f"program:{kept}@1", f"program:{kept}@2", f"program:{brief}@2#1", f"program:{brief}@2#2"])


class Namesakes(Steered):
    def __init__(self, process):
        self.process = process
        self.program = int(process.stdout.readline().split()[0])

    def frame(self):
        """The red of the first context's quarter, and the green of the second's."""
        self.process.stdin.write("\n")
        self.process.stdin.flush()
        return [int(word) for word in self.process.stdout.readline().split()[1:]]


def test_a_running_programs_names_take_a_share_group():
    with started(built("probes", "namesakes"), env={"NAMESAKES_FOREVER": "1"}) as process:
        running = Namesakes(process)
        name = running.program
        for words in ("ctl", "--override", "no-draws"), ("edit", "--revert"):
            assert f"one of program:{name}@1, program:{name}@2" in running.tell(*words, "--program", name,
                                                                                status=2)["error"]
        running.tell("ctl", "--override", "no-draws", "--program", f"{name}@2")
        assert [running.frame() for _ in range(3)][-1] == [255, 0]
        running.tell("ctl", "--override", "none")
        Path("black.frag").write_text("void main() { gl_FragColor = vec4(0.0); }\n")
        running.tell("edit", "--program", f"program:{name}@1", "--replace", "black.frag")
        assert [running.frame() for _ in range(3)][-1] == [0, 255]
