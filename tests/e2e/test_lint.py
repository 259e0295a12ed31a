"""lint, on a frame that is clean until a fault is planted in it."""
import pytest

from support import DRIVERS, ask, built, capture, glspy


def planted(faults, frames=3):
    return capture(frames, built("probes", "linted"), env={"FAULTS": faults})


def findings(path, *options, env=None):
    answer = ask("lint", path, *options, env=env)
    assert answer["warnings"] == []
    return answer["findings"]


@pytest.mark.parametrize("faults, frames", [("", 3), ("", "2-4"), ("", "all"), ("shrunk with-mipmaps", 3)])
def test_a_clean_frame_gets_no_finding(faults, frames):
    path = planted(faults, frames)
    # The set-up is not written to be free of repeats.
    assert findings(path, *(["--ignore", "redundant-state"] if frames == "all" else [])) == []


# A fault, its rule, the functions at the finding's calls, its object's label, and words of its message.
FAULTS = [
    ("error", "gl-error", ["glEnable"], None, "GL_INVALID_ENUM"),
    ("loop", "feedback-loop", ["glDrawArrays"], "scene", "draw 5 samples and renders to"),
    ("level-cycle", "feedback-loop", ["glDrawArrays"], None, "draw 5 samples and renders to"),
    ("finish", "finish", ["glFinish"], None, "glFinish"),
    ("read-pixels", "read-back", ["glReadPixels"], None, "the program's memory"),
    ("early-view", "read-back", ["glMapBufferRange"], None, "may still write it"),
    ("query", "read-back", ["glGetQueryObjectuiv"], None, "a query of the same frame"),
    ("fence", "fence-wait", ["glClientWaitSync"], None, "a fence of the same frame"),
    ("fence map", "fence-wait", ["glClientWaitSync"], None, "a fence of the same frame"),
    ("sub-data", "buffer-in-use", ["glBufferSubData"], "tints", "while draw 2 may still read it"),
    ("map", "buffer-in-use", ["glMapBufferRange"], "tints", "while draw 3 may still read it"),
    ("texture-update", "texture-in-use", ["glTexSubImage2D"], "photo", "while draw 4 may still read it"),
    ("compile", "compile-in-frame", ["glCompileShader"] * 2 + ["glLinkProgram"], None, "2 glCompileShader"),
    ("shrunk", "missing-mipmaps", ["glDrawArrays"], "photo", "draw 4 shrinks it"),
    ("redundant", "redundant-state", ["glUseProgram"] * 2 + ["glUniform1f", "glUseProgram", "glUniform1f"], None,
     "3 glUseProgram, 2 glUniform1f"),
    ("same-state", "batchable-draws", ["glDrawArrays"] * 5, None, "the same state, such as the 5 from draw 0"),
    ("same-mesh", "batchable-draws", ["glDrawArrays"] * 9, None, "only in uniforms, such as the 9 from draw 0"),
    ("uncleared", "missing-clear", ["glDrawArrays"], "scene", "draw 0 draws onto the uncleared colour"),
    ("kept-depth", "missing-invalidate", ["glDrawArrays"], "z", "the depth of"),
    ("kept-samples", "missing-invalidate", ["glClear"], None, "the samples of"),
]


@pytest.mark.parametrize("fault, rule, functions, label, words", FAULTS, ids=[each[0] for each in FAULTS])
def test_each_fault_gets_its_finding_and_no_other(fault, rule, functions, label, words):
    path = planted(fault)
    [finding] = findings(path)
    calls = ask("calls", path)["calls"]
    assert (finding["rule"], finding["count"]) == (rule, len(functions))
    assert [calls[call]["name"] for call in finding["calls"]] == functions
    assert [each["label"] for each in finding["objects"] if "label" in each] == ([label] if label else [])
    assert words in finding["message"] and finding["fix"]


def test_incomplete_textures_give_their_cause_and_labels_stay_text():
    path = planted("incomplete")
    bare, unbound = findings(path)
    assert bare["rule"] == unbound["rule"] == "incomplete-texture"
    assert "no level 1" in bare["message"] and "glGenerateMipmap" in bare["fix"]
    assert "no texture is bound" in unbound["message"]
    text = glspy("lint", path).stdout
    assert r'"bare\x1b[31m"' in text and "\033" not in text and text.endswith("2 findings.\n")


def test_a_scissored_clear_leaves_the_rest_to_be_loaded():
    """The depth is not loaded either way: each frame ends by invalidating it."""
    [finding] = findings(planted("scissored"))
    assert finding["rule"] == "missing-clear" and 'a part of the colour of texture 4 "scene"' in finding["message"]


def test_each_frame_counts():
    found = findings(planted("uncleared kept-depth finish shrunk", "2-4"))
    assert [(each["rule"], each["count"]) for each in found] == [
        ("finish", 3), ("missing-mipmaps", 3), ("missing-clear", 3), ("missing-invalidate", 3)]


def test_the_compiles_of_the_first_frame_are_owned_up_to():
    answer = ask("lint", planted("compile", "0-1"), "--only", "compile-in-frame")
    assert [each["count"] for each in answer["findings"]] == [3] and "frame 0" in answer["notes"][0]


def test_rules_are_chosen_by_name_or_severity():
    path = planted("error finish uncleared redundant")

    def rules(*options):
        return [each["rule"] for each in findings(path, *options)]

    assert rules("--only", "Tiling, gl-error") == ["gl-error", "missing-clear"]
    assert rules("--ignore", "slow,redundant-state") == ["gl-error", "missing-clear"]
    assert "--only: there is no rule 'fast'" in glspy("lint", path, "--only", "fast", status=2).stderr


def test_mipmaps_are_missed_on_es2():
    path = capture(3, built("probes", "shrunk_floor"), env=DRIVERS["es2"])
    [finding] = findings(path, "--only", "missing-mipmaps", env=DRIVERS["es2"])
    assert (finding["count"], finding["objects"][0]["name"]) == (2, 1) and "draw 1 shrinks it" in finding["message"]
