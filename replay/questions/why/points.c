/* Gets positions out of ES 2.0: each coordinate of each vertex is drawn as a point whose colour spells it. */
#include <math.h>

#include "common/gl/program/shaders.h"
#include "common/gl/program/variant.h"
#include "common/gl/state/pixel_store.h"
#include "common/gl/state/state_table.h"
#include "replay/engine/elements.h"
#include "replay/engine/replay.h"
#include "replay/questions/trial/paint.h"
#include "replay/questions/why/primitives.h"

enum { SIDE = 64, MOST_CORNERS = SIDE * SIDE / 4, EXPONENT_BIAS = 63, NOT_FINITE = 127 };

/* Alpha has the sign and exponent, and the rest a fraction of 24 bits. The vertex stage alone is sure to have highp. */
static const char speller[] =
    "uniform highp float glspy_axis;\n"
    "varying mediump vec4 glspy_bytes;\n"
    "void main() {\n"
    "    glspy_main();\n"
    "    highp vec4 p = gl_Position;\n"
    "    highp float v = glspy_axis < 0.5 ? p.x : glspy_axis < 1.5 ? p.y : glspy_axis < 2.5 ? p.z : p.w;\n"
    "    highp float e = clamp(floor(log2(abs(v) + 1e-18)) + 2.0, -63.0, 63.0);\n"
    "    highp vec3 f = floor(fract(abs(v) * exp2(-e) * vec3(1.0, 256.0, 65536.0)) * 256.0);\n"
    "    glspy_bytes = (abs(v) < 1e18 ? vec4(f, e + (v < 0.0 ? 191.0 : 63.0)) : vec4(127.0)) / 255.0;\n"
    "    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);\n"
    "    gl_PointSize = 1.0;\n"
    "}\n";

static const char painter[] = "varying mediump vec4 glspy_bytes;\nvoid main() { gl_FragColor = glspy_bytes; }\n";

static float spelled(const uint8_t bytes[4])
{
    int exponent = bytes[3] & NOT_FINITE;
    float size = ldexpf((float)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]), exponent - EXPONENT_BIAS - 24);
    return exponent == NOT_FINITE ? NAN : bytes[3] > NOT_FINITE ? -size : size;
}

static struct variant *build_speller(struct replay *replay)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    const struct replay_object *original = replay_program(replay);
    const char *source = original ? link_record_stage(&original->linked, GL_VERTEX_SHADER) : NULL;
    struct bytes text = {0};
    if (!source)
        return NULL;
    write_with_main_renamed(&text, source);
    bytes_printf(&text, "%s", speller);
    GLuint program = gl->CreateProgram();
    program_add_stage(gl, program, GL_VERTEX_SHADER, bytes_text(&text));
    program_add_stage(gl, program, GL_FRAGMENT_SHADER, painter);
    bytes_finish(&text);
    return variant_link(gl, &(struct draw_programs){1, {original->name}}, program);
}

static void bind_plain_target(const struct gl_dispatch *gl)
{
    GLuint previous = bound_texture(gl, GL_TEXTURE_2D), texture, framebuffer;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    gl->BindTexture(GL_TEXTURE_2D, previous);
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    for (const struct gl_setting *setting = NULL; (setting = setting_next(gl, setting));)
        if (setting->setter == CMD_glEnable)
            gl->Disable(setting->selector);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    pixel_store_tighten(gl, PIXELS_PACK);
}

static size_t draw_corners(const struct gl_dispatch *gl, const struct draw_elements *elements, GLint axis,
                           struct clip_mesh *mesh)
{
    element_list corners = {0};
    size_t done = 0, most = MOST_CORNERS - MOST_CORNERS % mesh->corners;
    array_for_each(part, &elements->parts) {
        elements_assemble(elements, part, &corners);
        mesh->cut_short |= part->instances > 1 || done + corners.count > most;
        for (size_t i = 0; i < corners.count && done < most; i++, done++) {
            for (int c = 0; c < 4; c++) {
                gl->Uniform1f(axis, (float)c);
                gl->Viewport((int)(done * 4 + c) % SIDE, (int)(done * 4 / SIDE), 1, 1);
                gl->DrawArrays(GL_POINTS, (GLint)element_vertex(elements, part, corners.items[i]), 1);
            }
        }
    }
    array_finish(&corners);
    return done;
}

bool clip_mesh_by_points(struct replay *replay, const struct record *draw, struct clip_mesh *mesh, struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    struct draw_elements elements;
    struct variant *variant = NULL;
    *mesh = (struct clip_mesh){0};
    replay_invalidate(replay);
    bool done = elements_read(replay, draw, &elements, error) &&
                ((variant = build_speller(replay)) || fail(error, "the vertex shader's source is missing or resists"));
    if (done) {
        uint8_t(*bytes)[4] = memory_zeroed(SIDE * SIDE * sizeof *bytes);
        *mesh = (struct clip_mesh){.corners = mode_corners(elements.mode), .cut_short = elements.lacks_indices};
        gl_succeeded(gl);
        variant_use(variant, gl);
        bind_plain_target(gl);
        struct draw_guard guard = guard_begin_draw(replay, draw);
        size_t corners = draw_corners(gl, &elements, gl->GetUniformLocation(variant_name(variant), "glspy_axis"), mesh);
        guard_end_draw(replay, guard);
        gl->ReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
        done = gl_succeeded(gl) || fail(error, "this driver renders to no RGBA texture");
        mesh->primitives = corners / mesh->corners;
        mesh->positions = memory_zeroed(MOST_CORNERS * sizeof *mesh->positions);
        for (size_t i = 0; i < corners * 4; i++)
            mesh->positions[i / 4][i % 4] = spelled(bytes[i]);
        free(bytes);
    }
    variant_destroy(variant, NULL);
    elements_finish(&elements);
    return done;
}
