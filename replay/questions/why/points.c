/* Gets positions out of ES 2.0: each coordinate of each vertex is drawn as a point whose colour encodes it. */
#include <math.h>

#include "common/gl/image/sampling.h"
#include "common/gl/image/scratch.h"
#include "common/gl/program/variant.h"
#include "common/gl/state/state_table.h"
#include "replay/engine/elements.h"
#include "replay/engine/program.h"
#include "replay/questions/why/primitives.h"

enum { SIDE = 64, MOST_CORNERS = SIDE * SIDE / 4, EXPONENT_BIAS = 63, NOT_FINITE = 127 };

/* Alpha has the sign and exponent, and the rest a fraction of 24 bits. Only vertex shaders are sure to have highp. */
static const char encoder[] =
    "highp vec4 $encode(highp float v) {"
    "    highp float e = clamp(floor(log2(abs(v) + 1e-18)) + 2.0, -63.0, 63.0);"
    "    highp vec3 f = floor(fract(abs(v) * exp2(-e) * vec3(1.0, 256.0, 65536.0)) * 256.0);"
    "    return (abs(v) < 1e18 ? vec4(f, e + (v < 0.0 ? 191.0 : 63.0)) : vec4(127.0)) / 255.0;"
    "}";

static const char vertex_main[] =
    "uniform highp float $axis;\n"
    "varying mediump vec4 $bytes;\n"
    "void main() {\n"
    "    $main();\n"
    "    highp vec4 p = gl_Position;\n"
    "    $bytes = $encode($axis < 0.5 ? p.x : $axis < 1.5 ? p.y : $axis < 2.5 ? p.z : p.w);\n"
    "    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);\n"
    "    gl_PointSize = 1.0;\n"
    "}\n";

static float decode(const uint8_t bytes[4])
{
    int exponent = bytes[3] & NOT_FINITE;
    float size = ldexpf((float)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]), exponent - EXPONENT_BIAS - 24);
    return exponent == NOT_FINITE ? NAN : bytes[3] > NOT_FINITE ? -size : size;
}

/* Returns NULL if it does not build. `*axis` is the location of the uniform that chooses the coordinate. */
static struct variant *encoding_variant(struct replay *replay, GLint *axis)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    const struct stage_description *stage = replay_describe_stage(replay, GL_VERTEX_SHADER);
    if (!stage)
        return NULL;
    const char *prefix = stage->shader->prefix;
    AUTO_FREE char *vertex = glsl_wrap_main(stage->shader, encoder, vertex_main);
    AUTO_FREE char *fragment =
        text_format("varying mediump vec4 %sbytes; void main() { gl_FragColor = %sbytes; }", prefix, prefix);
    struct variant *variant = variant_create(gl, stage->program->name, &stage->program->linked,
                                             (struct variant_changes){vertex, fragment, .skips_later_stages = true});
    *axis = variant ? gl->GetUniformLocation(variant_name(variant), SHORT_TEXT("%saxis", prefix)) : -1;
    return variant;
}

static void bind_plain_target(struct state_undo *undo)
{
    scratch_target_bind(undo, GL_RGBA, SIDE, SIDE, NULL);
    for (const struct gl_setting *setting = NULL; (setting = setting_next(undo->gl, setting));)
        if (setting->setter == CMD_glEnable)
            STATE_CHANGE(undo, Disable, setting->selector);
    STATE_CHANGE(undo, ColorMask, true, true, true, true);
}

static size_t draw_corners(const struct gl_dispatch *gl, const struct draw_elements *elements, GLint axis,
                           struct clip_mesh *mesh)
{
    AUTO_FREE element_list corners = {0};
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
    return done;
}

bool clip_mesh_by_points(struct replay *replay, const struct record *draw, struct clip_mesh *mesh, struct error *error)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    AUTO(elements_finish) struct draw_elements elements = {0};
    struct variant *variant = NULL;
    GLint axis = -1;
    *mesh = (struct clip_mesh){0};
    replay_invalidate(replay);
    bool done = elements_read(replay, draw, &elements, error) &&
                ((variant = encoding_variant(replay, &axis)) ||
                 fail(error, "the vertex shader's source is not known, or does not build with our additions"));
    if (done) {
        AUTO(state_undo) struct state_undo undo = {.gl = gl};
        AUTO(pixels_finish) struct pixels encoded = {0};
        *mesh = (struct clip_mesh){.corners = mode_corners(elements.mode), .cut_short = elements.lacks_indices};
        gl_succeeded(gl);
        variant_use(variant, gl);
        bind_plain_target(&undo);
        struct draw_guard guard = guard_begin_draw(replay, draw);
        size_t corners = draw_corners(gl, &elements, axis, mesh);
        guard_end_draw(replay, guard);
        done = pixels_read(gl, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, &encoded) ||
               fail(error, "this driver renders to no RGBA texture");
        mesh->primitives = corners / mesh->corners;
        mesh->positions = memory_zeroed(MOST_CORNERS * sizeof *mesh->positions);
        for (size_t i = 0; done && i < corners * 4; i++)
            mesh->positions[i / 4][i % 4] = decode((const uint8_t *)encoded.data + 4 * i);
    }
    variant_destroy(variant, NULL);
    return done;
}
