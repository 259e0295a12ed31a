"""Shaders that are valid but unusual, pipelines, and the errors of a shader that does not compile."""
from pathlib import Path

import pytest

from steering import Steered, started
from support import DRIVERS, ask, built, capture, dump, glspy, scene_picture, verify, without

PROBE = built("probes", "shader_files")
ES100, ES300, ES310, ES320 = (f"#version {version}\n" for version in ("100", "300 es", "310 es", "320 es"))
HIGHP = "precision highp float;\n"
LEFT = "mod(gl_FragCoord.x, 16.0) < 8.0"
MAGENTA = [255, 0, 255]


def main(output="c", discard="discard", before=""):
    return f"void main() {{ {before} if ({LEFT}) {discard}; {output} = vec4(0, 1, 0, 1); }}\n"


def write_tiles(*fragments):
    for tile, source in enumerate(fragments):
        version = source.partition("\n")[0]
        Path(f"{tile}.frag").write_text(source)
        Path(f"{tile}.vert").write_text(f"{version}\n{'attribute' if '100' in version else 'in'} vec2 pos;\n"
                                        "void main() { gl_Position = vec4(pos, 0, 1); }")


def highlighted(path, draw, env=None):
    answer = ask("dump", path, "--draw", draw, "--overlay", "highlight", "-o", "o.png", env=env)
    return [entry["pixels"] for entry in answer["pictures"][0]["overlay"]["legend"]]


# Each discards the left half of its tile.
UNUSUAL = [
    ES300 + HIGHP + "out vec4 c;" + main(discard="dis\\\ncard"),
    ES300 + HIGHP + "uniform float step, max; out vec4 c;" + main(),
    ES300 + HIGHP + "#define vec3 wrong\n#define main theirs\nout vec4 c;" + main() +
    "#undef main\nvoid main() { theirs(); }",
    ES300 + HIGHP + "uniform float glspy_out; float glspy_main() { return glspy_out; } out vec4 c;" + main(),
    ES300 + HIGHP + "#ifdef NEVER\nout uvec4 c[2];\n#else\nout vec4 c;\n#endif\n" + main(),
    ES300 + HIGHP + "#define ONE 1\nout vec4[ONE] c;" + main("c[0]"),
    ES100 + HIGHP + "#ifdef DEFERRED\n#define OUT gl_FragData[1]\n#else\n#define OUT gl_FragColor\n#endif\n" +
    main("OUT"),
    # The driver has this extension, but no macro for it; glslang has a macro for the second, and the driver has not.
    ES100 + HIGHP + "#if defined GL_OES_texture_npot || defined GL_GOOGLE_include_directive\n#define discard\n#endif\n"
    "#ifndef GL_OES_standard_derivatives\n#define discard\n#endif\n" + main("gl_FragData[0]"),
]


@pytest.mark.parametrize("env", [{}, {"MESA_GLES_VERSION_OVERRIDE": "3.0"}], ids=["es32", "es30"])
def test_unusual_shaders_are_highlighted_and_overridden(env):
    write_tiles(*UNUSUAL)
    path = capture(3, PROBE, env=env)
    assert [highlighted(path, draw, env)[:2] for draw in range(len(UNUSUAL))] == [[128, 128]] * len(UNUSUAL)
    glspy("run", "--override", "null-fs", "--", PROBE, env=env | {"SCENE_DUMP": "3", "SCENE_OUT": "o.rgba"})
    assert Path("o.rgba").read_bytes()[32 * 64 * 4:] == bytes(MAGENTA + [255]) * 32 * 64


@pytest.mark.parametrize("declaration", ["#define RO readonly\nbuffer B { vec4 v; };",
                                         "#ifdef READS\nreadonly\n#endif\nbuffer B { vec4 v; };"])
def test_a_qualifier_that_the_preprocessor_removes_does_not_hide_a_store(declaration):
    write_tiles(ES310 + HIGHP + declaration + "\nvoid main() { v = vec4(1); discard; }",
                ES310 + HIGHP + "readonly buffer B { vec4 v; }; out vec4 c; void main() { c = v; }")
    assert ask("why", capture(3, PROBE), "--draw", 0)["reason"] == "visible"


@pytest.mark.parametrize("declaration", ["out uvec4 a, b;", "#define T uvec4\nout T a; out T b;"])
def test_each_output_of_a_declaration_has_its_type_in_es_30(declaration):
    write_tiles(ES300 + "#extension GL_EXT_blend_func_extended : require\n" + declaration +
                "\nvoid main() { a = uvec4(7); b = uvec4(9); }")
    env = {"MESA_GLES_VERSION_OVERRIDE": "3.0", "INTEGERS": "1"}
    printed = glspy("run", "--override", "null-fs", "--", PROBE, env=env).stdout.split()
    assert printed[:2] == ["1,0,1,1"] * 2


def test_outputs_of_a_vertex_shader_are_found_in_es_30():
    write_tiles(ES300 + HIGHP + "out vec4 c;" + main())
    Path("0.vert").write_text(ES300 + "#define OUT out\n#if 0\nout float absent;\n#endif\n"
                              "in vec2 pos; OUT float a, b;\n"
                              "void main() { a = 1.0; b = 2.0; gl_Position = vec4(pos, 0, 1); }")
    env = {"MESA_GLES_VERSION_OVERRIDE": "3.0"}
    answer = ask("mesh", capture(3, PROBE, env=env), "--draw", 0, env=env)
    assert [output["name"] for output in answer["outputs"]] == ["gl_Position", "a", "b"] and answer["notes"] == []


def test_positions_are_found_in_es_2_although_the_shader_hides_built_in_functions():
    write_tiles(ES100 + HIGHP + main("gl_FragColor"))
    Path("0.vert").write_text("attribute vec2 pos; uniform float floor, abs;\n"
                              "void main() { gl_Position = vec4(pos.x + 5.0 + floor, pos.y + abs, 0, 1); }")
    answer = ask("why", capture(3, PROBE, env=DRIVERS["es2"]), "--draw", 0, env=DRIVERS["es2"])
    assert answer["reason"] == "clipped" and "right of the view" in answer["explanation"]


def write_pipeline(place=""):
    """Each stage has its own `scale`. A quad of 6x6 pixels comes out, and its left half is kept, in grey 64."""
    scale = f"{ES320}{HIGHP}{place} uniform float scale;\n"
    Path("0.vert").write_text(scale + "layout(location = 0) in vec2 pos; layout(location = 0) out float x;\n"
                              "void main() { x = pos.x; gl_Position = vec4(pos * scale, 0, 1); }")
    Path("0.geom").write_text(scale + """layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in float from[]; layout(location = 0) out float x;
        void main() {
            for (int i = 0; i < 3; i++) {
                x = from[i]; gl_Position = vec4(gl_in[i].gl_Position.xy * scale, 0, 1); EmitVertex();
            }
        }""")
    Path("0.frag").write_text(scale + "layout(location = 0) in float x; out vec4 c;\n"
                              "void main() { if (x > scale - 0.25) discard; c = vec4(scale); }")
    return {"PIPELINES": "1"}


@pytest.mark.parametrize("place", ["", "layout(location = 0)"])
def test_the_programs_of_a_pipeline_keep_their_own_uniforms(place):
    env = write_pipeline(place)
    own, path = scene_picture(PROBE, 3, env)[..., :3], capture(3, PROBE, env=env)
    assert (own == 64).all(axis=2).sum() == 18
    same = [word for ending in ("vert", "geom", "frag") for word in ("--use-shader", f"0.{ending}")]
    assert (dump(path, *same, "--for", 0)[..., :3] == own).all()
    assert highlighted(path, 0)[:2] == [18, 18]
    rows = ask("mesh", path, "--draw", 0, "--stage", "last")["rows"]
    assert {abs(row["outputs"][0][0]) for row in rows} == {0.375}
    glspy("run", "--override", "null-fs", "--", PROBE, env=env | {"SCENE_DUMP": "3", "SCENE_OUT": "o.rgba"})
    assert Path("o.rgba").read_bytes().count(bytes(MAGENTA + [255])) == 36


def test_an_edit_that_does_not_fit_its_pipeline_is_refused():
    path = capture(3, PROBE, env=write_pipeline())
    Path("e.frag").write_text(Path("0.frag").read_text().replace("in float x", "in vec2 y").replace("x >", "y.x >"))
    assert "does not fit" in ask("pixel", path, 6, 56, "--use-shader", "e.frag", "--for", 0, status=2)["error"]


def test_a_live_edit_of_a_pipeline_keeps_each_programs_uniforms():
    with started(PROBE, env=write_pipeline() | {"STEERED": "1"}) as process:
        steered = Steered(process)
        own = steered.frame()
        Path("e.frag").write_text(Path("0.frag").read_text().replace("vec4(scale)", "vec4(scale, scale, 0, 1)"))
        steered.tell("edit", "--program", steered.flat_program, "--replace", "e.frag")
        assert own.any() and (steered.frame() == own * [1, 1, 0]).all()
        edit = ["edit", "--program", steered.flat_program, "--replace", "e.frag"]
        assert steered.tell(*edit)["warnings"] == []
        Path("e.frag").write_text(Path("0.frag").read_text().replace("in float x", "in vec2 y").replace("x >", "y.x >"))
        assert "does not fit program pipeline" in steered.tell(*edit)["warnings"][0]
        assert (steered.frame() == own).all()
        geometry = Path("0.geom").read_text().replace("out float x", "out vec2 y").replace(" x = f", " y.x = f")
        Path("e.geom").write_text(geometry)
        programs = steered.tell("edit")["programs"]
        name = next(each["program"] for each in programs if each["shaders"][0]["stage"] == "geometry")
        assert steered.tell("edit", "--program", name, "--replace", "e.geom")["warnings"] == []
        Path("e.frag").write_text(TYPO.format("#line 0"))
        log = steered.tell("edit", "--program", steered.flat_program, "--replace", "e.frag", status=2)["log"]
        assert [entry["line"] for entry in log] == [TYPO_LINE]


TYPO = ES300 + HIGHP + """#define BASE 2
{}
uniform sampler2D image; out vec4 c;
void main() {{
    vec4 tint = vec4(1);
    c = texture(image, tnit.xy * 2.0) + tint;
    c += tnit;
}}
"""
TYPO_LINE = 8


@pytest.mark.parametrize("directive, ending", [
    ("", "\n"), ("#line 1", "\r\n"), ("#line 0", "\r"), (" # /**/ line 900 3 // why", "\n"), ("#line BASE", "\n"),
    ("/* #line 50 */", "\n")])
def test_one_typo_prints_one_error_at_its_line(staircase, directive, ending):
    Path("e.frag").write_text("\ufeff" + TYPO.format(directive), newline=ending)
    on_command_line = glspy("dump", staircase, "--use-shader", "e.frag", "--for", "all", "-o", "o.png", status=2)
    at_prompt = glspy("step", staircase, input="if --use-shader e.frag@all\n", status=None)
    for done in on_command_line, at_prompt:
        place, quoted = [line for line in done.stderr.splitlines() if not line.startswith("glspy: ")]
        assert place.startswith(f"e.frag:{TYPO_LINE}: ") and "tnit" in place and "texture(image" in quoted


@pytest.mark.parametrize("source, lines", [
    ("out vec4 c;\nvoid main() {\nfloat k = 0.5;\nc = vec4(k); }", ["2"]),
    (HIGHP + "out vec4 c; void main() {\nfloat k = vec3(1);\nvec3 d = k * 2.0;\nc = vec4(k.rgb, d.x); }", ["4"]),
    (HIGHP + "out vec4 c; void main() {\nint k = 1.0;\nvec3 d = vec2(0);\nc = vec4(k, tin, 0, 0); }", ["4", "5", "6"])],
    ids=["precision", "type", "unrelated"])
def test_what_follows_from_a_wrong_declaration_is_not_printed(staircase, source, lines):
    Path("e.frag").write_text(ES300 + source)
    printed = glspy("dump", staircase, "--use-shader", "e.frag@all", "-o", "o.png", status=2).stderr.splitlines()
    assert [line.split(":")[1] for line in printed if line.startswith("e.frag")] == lines


def test_two_mistakes_print_two_errors(staircase):
    Path("e.frag").write_text(TYPO.format("#line 7").replace("c += tnit", "#line 10\nc += tin"))
    printed = glspy("dump", staircase, "--use-shader", "e.frag@all", "-o", "o.png",
                    status=2).stderr.splitlines()
    assert [line.split(":")[1] for line in printed if line.startswith("e.frag")] == ["8", "10"]


def test_an_extension_that_the_preprocessor_removes_is_not_needed():
    write_tiles(ES100 + "#ifdef NEVER\n#extension GL_EXT_frag_depth : require\n#endif\n" + HIGHP + main("gl_FragColor"))
    verify(capture(3, PROBE), env=without("EXT_frag_depth", "EXT_draw_buffers"))


def test_a_replay_on_a_richer_driver_takes_the_branches_that_the_program_took():
    write_tiles(ES100 + HIGHP + "#ifdef GL_EXT_frag_depth\n#define discard\n#endif\n" + main("gl_FragColor"))
    path = capture(3, PROBE, env=without("EXT_frag_depth"))
    verify(path)
    assert highlighted(path, 0)[:2] == [128, 128]
    assert ask("shader", path, "--draw", 0)["shaders"][1]["source"] == Path("0.frag").read_text()
    for draws in 0, "all":
        assert (dump(path, "--use-shader", "0.frag", "--for", draws) == dump(path)).all()
