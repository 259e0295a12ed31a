#include "common/gl/state/draw_state.h"

#include "common/gl/state/targets.h"

static void set_viewport(const struct gl_dispatch *gl, const GLfloat box[4])
{
    if (gl->has.OES_viewport_array)
        gl->ViewportIndexedfvOES(0, box);
    else
        gl->Viewport((GLint)box[0], (GLint)box[1], (GLsizei)box[2], (GLsizei)box[3]);
}

struct saved_viewport viewport_collapse(const struct gl_dispatch *gl)
{
    /* Away from the picture, since points and lines keep their size in any viewport. */
    static const GLfloat nowhere[4] = {-4096, -4096, 0, 0};
    struct saved_viewport saved;
    gl->GetFloatv(GL_VIEWPORT, saved.box);
    set_viewport(gl, nowhere);
    return saved;
}

struct saved_viewport viewport_halve(const struct gl_dispatch *gl)
{
    struct saved_viewport saved;
    const GLfloat *box = saved.box;
    gl->GetFloatv(GL_VIEWPORT, saved.box);
    set_viewport(gl, (const GLfloat[]){box[0] + box[2] / 4, box[1] + box[3] / 4, box[2] / 2, box[3] / 2});
    return saved;
}

void viewport_undo(const struct gl_dispatch *gl, const struct saved_viewport *saved)
{
    set_viewport(gl, saved->box);
}

static bool blends_by_buffer(const struct gl_dispatch *gl)
{
    return gl->BlendFunci != NULL;
}

uint32_t blending_disable(const struct gl_dispatch *gl)
{
    uint32_t saved = gl->IsEnabled(GL_BLEND);
    GLint buffers = blends_by_buffer(gl) ? gl_integer(gl, GL_MAX_DRAW_BUFFERS) : 1;
    for (GLint i = 1; i < buffers && i < MAX_COLOR_ATTACHMENTS; i++)
        saved |= (uint32_t)gl->IsEnabledi(GL_BLEND, i) << i;
    if (saved)
        gl->Disable(GL_BLEND);
    return saved;
}

void blending_undo(const struct gl_dispatch *gl, uint32_t saved)
{
    if (saved && !blends_by_buffer(gl))
        gl->Enable(GL_BLEND);
    for (; saved && blends_by_buffer(gl); saved &= saved - 1)
        gl->Enablei(GL_BLEND, __builtin_ctz(saved));
}

void scissor_test_set(const struct gl_dispatch *gl, bool enabled)
{
    if (gl->has.OES_viewport_array)
        (enabled ? gl->Enablei : gl->Disablei)(GL_SCISSOR_TEST, 0);
    else
        gl_set_enabled(gl, GL_SCISSOR_TEST, enabled);
}

static void set_scissor(const struct gl_dispatch *gl, const GLint box[4])
{
    if (gl->has.OES_viewport_array)
        gl->ScissorIndexedvOES(0, box);
    else
        gl->Scissor(box[0], box[1], box[2], box[3]);
}

void clear_nothing(const struct gl_dispatch *gl, struct gl_call *call, gl_function clear)
{
    GLint box[4];
    bool scissored = gl->IsEnabled(GL_SCISSOR_TEST);
    gl->GetIntegerv(GL_SCISSOR_BOX, box);
    scissor_test_set(gl, true);
    set_scissor(gl, (const GLint[4]){0});
    gl_call_command(call)->invoke(clear, call);
    set_scissor(gl, box);
    scissor_test_set(gl, scissored);
}

static const GLenum filter_names[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_MAX_ANISOTROPY_EXT};

static int filter_count(const struct gl_dispatch *gl, GLenum target)
{
    if (target == GL_TEXTURE_BUFFER || texture_target_is_multisample(target))
        return 0;
    return gl->has.EXT_texture_filter_anisotropic ? 3 : 2;
}

static void set_filters(const struct gl_dispatch *gl, const struct saved_filters *of, const GLfloat values[3])
{
    for (int i = 0; i < filter_count(gl, of->target); i++)
        (of->sampler ? gl->SamplerParameterf : gl->TexParameterf)(of->sampler ?: of->target, filter_names[i],
                                                                  values[i]);
}

struct saved_filters filters_make_nearest(const struct gl_dispatch *gl, GLenum unit, GLenum target)
{
    struct saved_filters saved = {unit, target, gl->can.sampler_objects ? gl_integer(gl, GL_SAMPLER_BINDING) : 0, {0}};
    for (int i = 0; i < filter_count(gl, target); i++)
        (saved.sampler ? gl->GetSamplerParameterfv : gl->GetTexParameterfv)(saved.sampler ?: target, filter_names[i],
                                                                            &saved.values[i]);
    /* Mipmaps stay, since without them the cache would suffer more than the filter saves. */
    bool has_mipmaps = saved.values[0] != GL_NEAREST && saved.values[0] != GL_LINEAR;
    set_filters(gl, &saved, (const GLfloat[]){has_mipmaps ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST, GL_NEAREST, 1});
    return saved;
}

void filters_undo(const struct gl_dispatch *gl, const struct saved_filters *saved)
{
    gl->ActiveTexture(saved->unit);
    set_filters(gl, saved, saved->values);
}
