/* Runs glspyTexels: draws what GL has no call to upload. */
#include "common/gl/image/scratch.h"
#include "common/gl/program/shaders.h"
#include "common/gl/state/attachments.h"
#include "common/gl/state/pixel_store.h"
#include "common/gl/state/reader.h"
#include "common/gl/state/vertex_attributes.h"
#include "replay/engine/session.h"

#define OLD_SHADER(body)                                                                         \
    GLSL_BEST_PRECISION "uniform BEST sampler2D image; uniform float bit; varying vec2 place;\n" \
                        "void main() { vec4 texel = texture2D(image, place); " body " }"
#define NEW_SHADER(prefix, output, assignment)                               \
    "#version 300 es\nuniform highp " prefix "sampler2D image; " output "\n" \
    "void main() { " assignment " = texelFetch(image, ivec2(gl_FragCoord.xy), 0)"

static void upload(const struct gl_dispatch *gl, const struct pixels *pixels, GLenum sized, GLenum format)
{
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl->TexImage2D(GL_TEXTURE_2D, 0, gl->can.sized_texture_formats ? sized : format, pixels->width, pixels->height, 0,
                   format, pixels->type, pixels->data);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

static bool draw_with(struct side_context *side, const char *shader, int bit)
{
    GLuint program = side_context_use_program(side, shader);
    if (!program)
        return false;
    side->gl->Uniform1f(side->gl->GetUniformLocation(program, "bit"), bit);
    cover_draw(side->gl);
    return true;
}

static bool target_is_srgb(const struct gl_dispatch *gl)
{
    GLenum point = gl_integer(gl, GL_FRAMEBUFFER_BINDING) ? GL_COLOR_ATTACHMENT0 : GL_BACK;
    return gl->can.attachment_queries && attachment_get(gl, GL_FRAMEBUFFER, point).is_srgb;
}

static bool restore_color(struct side_context *side, const struct pixels *pixels)
{
    const struct gl_dispatch *gl = side->gl;
    if (pixels->format == GL_RGBA_INTEGER) {
        bool is_signed = pixels->type == GL_INT;
        upload(gl, pixels, is_signed ? GL_RGBA32I : GL_RGBA32UI, GL_RGBA_INTEGER);
        return draw_with(side,
                         is_signed ? NEW_SHADER("i", "out highp ivec4 color;", "color") "; }"
                                   : NEW_SHADER("u", "out highp uvec4 color;", "color") "; }",
                         0);
    }
    /* The values are as stored, so an sRGB target must not encode them, or else must be given them decoded. */
    bool srgb = target_is_srgb(gl), as_bytes = srgb || pixels->type == GL_UNSIGNED_BYTE;
    struct pixels source;
    if (!pixels_init(&source, pixels->width, pixels->height, GL_RGBA, as_bytes ? GL_UNSIGNED_BYTE : GL_FLOAT))
        return false;
    pixels_convert(pixels, source.format, source.type, source.data);
    if (gl->has.EXT_sRGB_write_control)
        gl->Disable(GL_FRAMEBUFFER_SRGB_EXT);
    upload(gl, &source,
           !as_bytes                                 ? GL_RGBA32F
           : srgb && !gl->has.EXT_sRGB_write_control ? GL_SRGB8_ALPHA8
                                                     : GL_RGBA8,
           GL_RGBA);
    pixels_finish(&source);
    /* gl_FragColor is mediump, which would round a float target's values to 16 bits. */
    return draw_with(side,
                     gl->can.glsl_es_300 ? NEW_SHADER("", "out highp vec4 color;", "color") "; }"
                                         : OLD_SHADER("gl_FragColor = texel;"),
                     0);
}

/* ES 2.0 cannot write depth from a shader. */
static void clear_runs(const struct gl_dispatch *gl, const struct pixels *depths)
{
    const float *row = depths->data;
    gl->Enable(GL_SCISSOR_TEST);
    for (int y = 0; y < depths->height; y++, row += depths->width) {
        for (int x = 0, length; x < depths->width; x += length) {
            for (length = 1; x + length < depths->width && row[x + length] == row[x];)
                length++;
            gl->Scissor(x, y, length, 1);
            gl->ClearDepthf(row[x]);
            gl->Clear(GL_DEPTH_BUFFER_BIT);
        }
    }
    gl->Disable(GL_SCISSOR_TEST);
}

static bool restore_depth(struct side_context *side, const struct pixels *pixels)
{
    const struct gl_dispatch *gl = side->gl;
    GLint bits = gl_integer(gl, GL_DEPTH_BITS);
    struct pixels depths;
    if (bits < 16 || bits > 32 || !pixels_init(&depths, pixels->width, pixels->height, GL_RED, GL_FLOAT))
        return false;
    pixels_convert_depth(pixels, bits, NULL, GL_FLOAT, depths.data);
    bool done = true;
    if (!gl->can.glsl_es_300) {
        clear_runs(gl, &depths);
    } else {
        upload(gl, &depths, GL_R32F, GL_RED);
        gl->Enable(GL_DEPTH_TEST);
        gl->DepthFunc(GL_ALWAYS);
        done = draw_with(side, NEW_SHADER("", "", "gl_FragDepth") ".r; }", 0);
        gl->Disable(GL_DEPTH_TEST);
    }
    pixels_finish(&depths);
    return done;
}

/* One draw writes zero, and one for each bit sets it where the shader does not discard. */
static bool restore_stencil(struct side_context *side, const struct pixels *pixels)
{
    const struct gl_dispatch *gl = side->gl;
    uint8_t bits_used = 0;
    for (size_t i = 0; i < pixels_size(pixels); i++)
        bits_used |= ((const uint8_t *)pixels->data)[i];
    upload(gl, pixels, GL_ALPHA, GL_ALPHA);
    gl->Enable(GL_STENCIL_TEST);
    gl->StencilOp(GL_REPLACE, GL_REPLACE, GL_REPLACE);
    bool done = true;
    for (int bit = 0; bit <= UINT8_MAX && done; bit = bit ? bit * 2 : 1) {
        gl->StencilFunc(GL_ALWAYS, bit, UINT8_MAX);
        gl->StencilMask(bit ?: UINT8_MAX);
        if (bit == 0 || (bits_used & bit))
            done = draw_with(side,
                             OLD_SHADER("if (bit > 0.0 && mod((texel.a * 255.0 + 0.5) / bit, 2.0) < 1.0)"
                                        "    discard;"
                                        "gl_FragColor = texel;"),
                             bit);
    }
    gl->Disable(GL_STENCIL_TEST);
    return done;
}

static bool draw_texels(struct side_context *side, GLenum aspect, int64_t sample, const struct pixels *pixels)
{
    const struct gl_dispatch *gl = side->gl;
    bool is_color = aspect == GL_COLOR;
    if (sample >= 32 || (sample >= 0 && !gl->SampleMaski))
        return false;
    GLuint texture;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->Viewport(0, 0, pixels->width, pixels->height);
    gl->Disable(GL_DITHER);
    gl->ColorMask(is_color, is_color, is_color, is_color);
    if (sample >= 0) {
        gl->Enable(GL_SAMPLE_MASK);
        gl->SampleMaski(0, 1u << sample);
    }
    bool done = (is_color ? restore_color : aspect == GL_DEPTH ? restore_depth : restore_stencil)(side, pixels);
    if (sample >= 0)
        gl->Disable(GL_SAMPLE_MASK);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    gl->DeleteTextures(1, &texture);
    return gl_succeeded(gl) && done;
}

static bool restore_object(struct side_context *side, const struct replay_object *object, const union gl_value *args,
                           const struct pixels *pixels)
{
    const struct gl_dispatch *gl = side->gl;
    struct gl_image image =
        gl_image_of(&object->entity.shape, object->name, object->entity.shape.levels.items, args[2].i);
    struct state_undo undo = {.gl = gl};
    state_bind_new(&undo, OBJECT_FRAMEBUFFER, GL_FRAMEBUFFER);
    bool done = gl_image_attach(gl, GL_FRAMEBUFFER, &image) && draw_texels(side, args[4].u, args[3].i, pixels);
    state_undo(&undo);
    return done;
}

static void put_back_first_attribute(const struct gl_dispatch *gl, const struct vertex_attribute *was)
{
    const void *pointer = (const void *)(uintptr_t)was->source.offset;
    gl->BindBuffer(GL_ARRAY_BUFFER, was->source.buffer);
    if (was->integer)
        gl->VertexAttribIPointer(0, was->components, was->type, was->given_stride, pointer);
    else
        gl->VertexAttribPointer(0, was->components, was->type, was->normalized, was->given_stride, pointer);
    if (was->source.divisor)
        gl->VertexAttribDivisor(0, was->source.divisor);
    if (!was->enabled)
        gl->DisableVertexAttribArray(0);
}

/* zink 22.3 drops a scissored depth or stencil clear that directly follows our draws to the same surface, even after
 * glFinish. A pass on another framebuffer in between prevents that. */
static void end_render_pass(const struct gl_dispatch *gl)
{
    struct state_undo undo = {.gl = gl};
    scratch_pixel_bind(&undo);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    gl->Flush();
    state_undo(&undo);
}

/* On Mesa 25's software drivers, each context has a depth and stencil buffer of its own for a pbuffer. So these are
 * drawn in the context that will use them, which before the first frame is in its default state. */
static bool restore_in_own_context(struct replay *replay, EGLSurface surface, const union gl_value *args,
                                   const struct pixels *pixels)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct replay_context *context = replay->current;
    struct vertex_attribute attribute = vertex_attribute_get(gl, 0); /* The default vertex array may be restored. */
    if (attribute.source.divisor)
        gl->VertexAttribDivisor(0, 0);
    context->group->side.gl = gl; /* It only lends its programs. */
    bool done = replay->egl->MakeCurrent(replay->platform->display, surface, surface, context->handle) &&
                draw_texels(&context->group->side, args[4].u, args[3].i, pixels);
    put_back_first_attribute(gl, &attribute);
    state_reset(gl);
    end_render_pass(gl);
    gl_succeeded(gl);
    return context_bind_surfaces(replay, context->draw, context->read, &(struct error){0}) && done;
}

static bool restore_in_side_context(struct replay *replay, EGLSurface surface, const struct replay_object *object,
                                    const union gl_value *args, const struct pixels *pixels)
{
    struct side_context *side = &replay->current->group->side;
    if (!(surface || (object && object->entity.shape.levels.count)) || !side_context_enter(side, &replay->gl))
        return false;
    replay->gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    bool done = surface ? replay->egl->MakeCurrent(side->display, surface, surface, side->context) &&
                              draw_texels(side, args[4].u, args[3].i, pixels)
                        : restore_object(side, object, args, pixels);
    gl_succeeded(&replay->gl);
    side_context_leave(side);
    return done;
}

bool texels_restore(struct replay *replay, const struct record *record, struct error *error)
{
    const union gl_value *args = record->call.args;
    GLenum target = args[0].u, aspect = args[4].u;
    struct pixels pixels;
    if (!record_texels(record, &pixels))
        return record_malformed(replay->capture, record, error);

    const struct replay_surface *surface =
        target == GL_FRAMEBUFFER_DEFAULT ? surface_get(replay, args[1].u, error) : NULL;
    const struct replay_object *object = object_captured(replay, gl_object_kind_of(target), args[1].u);
    if (target == GL_FRAMEBUFFER_DEFAULT && !surface)
        return false;
    bool done = surface && aspect != GL_COLOR && replay->in_setup
                    ? restore_in_own_context(replay, surface->handle, args, &pixels)
                    : restore_in_side_context(replay, surface ? surface->handle : NULL, object, args, &pixels);
    if (!done)
        replay_warn(replay, "this driver could not restore what %s %u held",
                    surface ? "surface" : gl_object_kind_name(gl_object_kind_of(target)), (GLuint)args[1].u);
    return true;
}
