#include "common/gl/side_context.h"

#include "common/gl/program/shaders.h"

EGLConfig egl_config_by_id(const struct egl_dispatch *egl, EGLDisplay display, EGLint id)
{
    EGLConfig config = NULL;
    EGLint count = 0;
    if (id > 0)
        egl->ChooseConfig(display, (const EGLint[]){EGL_CONFIG_ID, id, EGL_NONE}, &config, 1, &count);
    return count ? config : NULL;
}

static bool is_robust(const struct gl_dispatch *gl)
{
    return gl->GetGraphicsResetStatus && gl_integer(gl, GL_RESET_NOTIFICATION_STRATEGY) == GL_LOSE_CONTEXT_ON_RESET;
}

/* Makes a pbuffer if the context cannot be current without a surface. Returns the configuration for the context: the
 * outer one if it will do, so that the context also fits the outer surfaces. */
static EGLConfig create_surface(struct side_context *side, const struct gl_dispatch *gl)
{
    const struct egl_dispatch *egl = side->egl;
    EGLint config_id = 0, surface_types = 0, count = 0;
    egl->QueryContext(side->display, side->outer.context, EGL_CONFIG_ID, &config_id);
    EGLConfig config = egl_config_by_id(egl, side->display, config_id), for_pbuffer = config;
    side->needs_surface = !gl->can.surfaceless || !extension_listed(egl->QueryString(side->display, EGL_EXTENSIONS),
                                                                    "EGL_KHR_surfaceless_context");
    if (!side->needs_surface || !egl->CreatePbufferSurface)
        return config;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_NONE};
    if (config)
        egl->GetConfigAttrib(side->display, config, EGL_SURFACE_TYPE, &surface_types);
    if ((surface_types & EGL_PBUFFER_BIT) ||
        (egl->ChooseConfig(side->display, wanted, &for_pbuffer, 1, &count) && count))
        side->surface = egl->CreatePbufferSurface(side->display, for_pbuffer,
                                                  (const EGLint[]){EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE});
    return config && side->surface ? for_pbuffer : config;
}

static bool create(struct side_context *side, const struct gl_dispatch *gl)
{
    const struct egl_dispatch *egl = side->egl;
    side->display = side->outer.display;
    EGLConfig config = create_surface(side, gl);
    EGLContext share = side->shared ? side->outer.context : EGL_NO_CONTEXT;

    /* Contexts that share must agree on how they take a reset, and on whether they check for errors. */
    EGLint attributes[8] = {EGL_CONTEXT_CLIENT_VERSION, MAX(gl->version.number / 10, 2)}, *next = attributes + 2;
    if (gl->version.api == GL_API_DESKTOP) {
        egl->BindAPI(EGL_OPENGL_API);
        next = attributes;
    }
    if (side->shared && is_robust(gl)) {
        *next++ = EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT;
        *next++ = EGL_LOSE_CONTEXT_ON_RESET_EXT;
    }
    *next = EGL_NONE;
    side->context = egl->CreateContext(side->display, config, share, attributes);
    /* Before ES 3.2 a context cannot be asked about the second, so the refusal is what tells. */
    if (!side->context && share) {
        memcpy(next, (const EGLint[]){EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE, EGL_NONE}, 3 * sizeof *next);
        side->context = egl->CreateContext(side->display, config, share, attributes);
    }
    return side->context;
}

static void note_outer(struct side_context *side)
{
    const struct egl_dispatch *egl = side->egl;
    side->outer.api = egl->QueryAPI();
    egl->BindAPI(EGL_OPENGL_ES_API);
    side->outer.display = egl->GetCurrentDisplay();
    side->outer.context = egl->GetCurrentContext();
    side->outer.draw = egl->GetCurrentSurface(EGL_DRAW);
    side->outer.read = egl->GetCurrentSurface(EGL_READ);
}

bool side_context_prepare(struct side_context *side, const struct gl_dispatch *gl)
{
    note_outer(side);
    bool exists = side->context || create(side, gl);
    side->egl->BindAPI(side->outer.api);
    return exists;
}

/* With neither pbuffers nor surfaceless contexts, it borrows the outer surface, on which it draws nothing. */
static bool make_current(const struct side_context *side)
{
    EGLSurface surface = side->surface ?: side->needs_surface ? side->outer.draw : EGL_NO_SURFACE;
    return side->egl->MakeCurrent(side->display, surface, surface, side->context);
}

bool side_context_enter(struct side_context *side, const struct gl_dispatch *gl)
{
    if (side->shared && !gl_version_reaches(gl->version, GL_API_ES, 20))
        return false;
    note_outer(side);
    side->gl = side->own_gl ?: gl;
    if (side->shared && side->outer.context)
        gl->Finish();
    bool is_new = !side->context;
    if ((is_new && !create(side, gl)) || !make_current(side)) {
        side->egl->BindAPI(side->outer.api);
        return false;
    }
    if (is_new && gl_version_is_es1(gl->version)) {
        side->gl = side->own_gl = NEW(struct gl_dispatch);
        gl_dispatch_load(side->own_gl, gl->lookup);
    }
    return true;
}

void side_context_leave(struct side_context *side)
{
    const struct egl_binding *outer = &side->outer;
    if (side->shared)
        side->gl->UseProgram(0); /* A program that is in use could not be deleted from the outer context. */
    side->gl->Finish();
    side->egl->MakeCurrent(outer->context ? outer->display : side->display, outer->draw, outer->read, outer->context);
    side->egl->BindAPI(outer->api);
}

void side_context_delete_programs(struct side_context *side, const struct gl_dispatch *gl)
{
    array_for_each(program, &side->programs) {
        if (gl)
            gl->DeleteProgram(program->name);
        free(program->fragment_source);
    }
    array_finish(&side->programs);
}

void side_context_finish(struct side_context *side, const struct gl_dispatch *gl)
{
    bool entered = side->shared && side->programs.count && gl && side_context_enter(side, gl);
    side_context_delete_programs(side, entered ? gl : NULL);
    if (entered)
        side_context_leave(side);
    if (side->context)
        side->egl->DestroyContext(side->display, side->context);
    if (side->surface)
        side->egl->DestroySurface(side->display, side->surface);
    side->context = side->surface = NULL;
    free(side->own_gl);
    side->own_gl = NULL;
}

GLuint side_context_use_program(struct side_context *side, const char *fragment_source)
{
    struct side_program *found = NULL;
    array_for_each(program, &side->programs)
        if (strcmp(program->fragment_source, fragment_source) == 0)
            found = program;
    if (!found) {
        found = array_add(&side->programs);
        *found = (struct side_program){text_copy(fragment_source), cover_program_create(side->gl, fragment_source)};
    }
    side->gl->UseProgram(found->name);
    return found->name;
}

bool side_context_owns(const struct side_context *side, GLuint name)
{
    array_for_each(program, &side->programs)
        if (program->name == name)
            return true;
    return false;
}
