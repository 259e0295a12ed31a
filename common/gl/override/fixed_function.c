#include "common/gl/override/fixed_function.h"

#include "gl_other_enums.h"

/* A unit uses the first of these that is enabled. */
static const GLenum samplers[] = {GL_SAMPLER_EXTERNAL_OES, GL_SAMPLER_CUBE, GL_SAMPLER_3D,
                                  GL_SAMPLER_2D_RECT,      GL_SAMPLER_2D,   GL_SAMPLER_1D};

static bool has_target(const struct gl_dispatch *gl, GLenum target)
{
    return gl_provides(gl, &texture_targets[texture_target_index(target)].providers);
}

static bool runs_assembly_program(const struct gl_dispatch *gl)
{
    return gl->has.ARB_fragment_program && gl->IsEnabled(GL_FRAGMENT_PROGRAM_ARB);
}

/* With texture 0 bound, an enabled target draws untextured, unless the program has given that texture an image. */
static bool has_image(const struct gl_dispatch *gl, GLenum target)
{
    GLint width = bound_texture(gl, target) != 0;
    if (!width && gl->GetTexLevelParameteriv && target != GL_TEXTURE_CUBE_MAP)
        gl->GetTexLevelParameteriv(target, 0, GL_TEXTURE_WIDTH, &width);
    return width;
}

/* An assembly program reads textures that are not enabled, so any that is bound counts. */
void fixed_function_list_textures(const struct gl_dispatch *gl, sampled_unit_list *units)
{
    bool is_program = runs_assembly_program(gl);
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
    GLenum end = GL_TEXTURE0 + gl_integer(gl, is_program ? GL_MAX_TEXTURE_IMAGE_UNITS : GL_MAX_TEXTURE_UNITS);
    const struct variable_type *types[LENGTH(samplers)];
    size_t count = 0;
    for (size_t i = 0; i < LENGTH(samplers); i++) {
        types[count] = variable_type_find(samplers[i]);
        count += has_target(gl, types[count]->sampler_target);
    }
    for (GLenum unit = GL_TEXTURE0; unit < end; unit++) {
        gl->ActiveTexture(unit);
        for (size_t i = 0; i < count; i++) {
            GLenum target = types[i]->sampler_target;
            if ((!is_program && !gl->IsEnabled(target)) || !has_image(gl, target))
                continue;
            *array_add(units) = (struct sampled_unit){unit, types[i]};
            if (!is_program)
                break;
        }
    }
    gl->ActiveTexture(active);
}

static void set_capability(struct state_undo *undo, GLenum capability, bool enabled)
{
    const struct gl_dispatch *gl = undo->gl;
    if (gl->IsEnabled(capability) == enabled)
        return;
    state_undo_add(undo, enabled ? GL_CALL(Disable, capability) : GL_CALL(Enable, capability), NULL);
    (enabled ? gl->Enable : gl->Disable)(capability);
}

static void combine_to_constant(struct state_undo *undo)
{
    static const GLint settings[][2] = {
        {GL_TEXTURE_ENV_MODE, GL_COMBINE}, {GL_COMBINE_RGB, GL_REPLACE}, {GL_COMBINE_ALPHA, GL_REPLACE},
        {GL_SRC0_RGB, GL_CONSTANT},        {GL_SRC0_ALPHA, GL_CONSTANT}, {GL_OPERAND0_RGB, GL_SRC_COLOR},
        {GL_OPERAND0_ALPHA, GL_SRC_ALPHA},
    };
    const struct gl_dispatch *gl = undo->gl;
    for (size_t i = 0; i < LENGTH(settings); i++) {
        GLint own = 0;
        gl->GetTexEnviv(GL_TEXTURE_ENV, settings[i][0], &own);
        if (own == settings[i][1])
            continue;
        state_undo_add(undo, GL_CALL(TexEnvi, GL_TEXTURE_ENV, settings[i][0], own), NULL);
        gl->TexEnvi(GL_TEXTURE_ENV, settings[i][0], settings[i][1]);
    }
    GLfloat own[16] = {0};
    gl->GetTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, own);
    state_undo_add(undo, GL_CALL(TexEnvfv, GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR), own);
    gl->TexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, (const GLfloat[]){1, 0, 1, 1});
}

void fixed_function_make_constant(struct state_undo *undo, GLuint texture)
{
    const struct gl_dispatch *gl = undo->gl;
    if (runs_assembly_program(gl))
        set_capability(undo, GL_FRAGMENT_PROGRAM_ARB, false);
    set_capability(undo, GL_FOG, false);
    if (gl->SecondaryColor3f)
        set_capability(undo, GL_COLOR_SUM, false);
    sampled_unit_list units = {0};
    fixed_function_list_textures(gl, &units);
    array_for_each(unit, &units) {
        STATE_CHANGE(undo, ActiveTexture, unit->unit);
        for (size_t i = 0; i < LENGTH(samplers); i++)
            if (has_target(gl, variable_type_find(samplers[i])->sampler_target))
                set_capability(undo, variable_type_find(samplers[i])->sampler_target, false);
    }
    array_finish(&units);
    STATE_CHANGE(undo, ActiveTexture, GL_TEXTURE0);
    STATE_CHANGE(undo, BindTexture, GL_TEXTURE_2D, texture);
    set_capability(undo, GL_TEXTURE_2D, true);
    combine_to_constant(undo);
}

/* No clamped alpha is above 1, which a driver cannot know of a reference that is not a constant. */
void fixed_function_discard(struct state_undo *undo)
{
    const struct gl_dispatch *gl = undo->gl;
    GLfloat reference = 0;
    if (gl->ClampColor) {
        state_undo_add(undo, GL_CALL(ClampColor, GL_CLAMP_FRAGMENT_COLOR, gl_integer(gl, GL_CLAMP_FRAGMENT_COLOR)),
                       NULL);
        gl->ClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
    }
    gl->GetFloatv(GL_ALPHA_TEST_REF, &reference); /* unclamped, as it was set */
    state_undo_add(undo, GL_CALL(AlphaFunc, gl_integer(gl, GL_ALPHA_TEST_FUNC), reference), NULL);
    if (gl->ClampColor)
        gl->ClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
    gl->AlphaFunc(GL_GREATER, 1);
    set_capability(undo, GL_ALPHA_TEST, true);
}
