/* The replay's contexts, and the pbuffers that stand for the program's surfaces. All run on one thread. */
#include "common/gl/state/undo.h"
#include "replay/engine/checkpoints/checkpoints.h"

static bool has_extension(const struct replay *replay, const char *name)
{
    return extension_listed(replay->egl->QueryString(replay->platform->display, EGL_EXTENSIONS), name);
}

/* 0 for the same buffers. Too few bits count for more than too many. */
static int64_t format_distance(const struct surface_format *wanted, const struct surface_format *offered)
{
    const EGLint pairs[][2] = {{wanted->red, offered->red},         {wanted->green, offered->green},
                               {wanted->blue, offered->blue},       {wanted->alpha, offered->alpha},
                               {wanted->depth, offered->depth},     {wanted->stencil, offered->stencil},
                               {wanted->samples, offered->samples}, {wanted->is_float, offered->is_float}};
    int64_t distance = 0;
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        int64_t surplus = (int64_t)pairs[i][1] - pairs[i][0];
        distance += surplus < 0 ? -surplus * 100 : surplus;
    }
    return distance;
}

static EGLConfig nearest_config(const struct replay *replay, const struct surface_format *wanted, bool *is_exact)
{
    EGLDisplay display = replay->platform->display;
    EGLConfig configs[1024], best = NULL;
    EGLint count = 0;
    int64_t least = INT64_MAX;
    replay->egl->GetConfigs(display, configs, LENGTH(configs), &count);
    for (EGLint i = 0; i < count && least > 0; i++) {
        EGLint surfaces = 0, apis = 0;
        replay->egl->GetConfigAttrib(display, configs[i], EGL_SURFACE_TYPE, &surfaces);
        replay->egl->GetConfigAttrib(display, configs[i], EGL_RENDERABLE_TYPE, &apis);
        struct surface_format offered = surface_format_of(replay->egl, display, configs[i]);
        if ((surfaces & EGL_PBUFFER_BIT) && (apis & EGL_OPENGL_ES2_BIT) && format_distance(wanted, &offered) < least) {
            least = format_distance(wanted, &offered);
            best = configs[i];
        }
    }
    *is_exact = least == 0;
    return best;
}

bool surface_create(struct replay *replay, struct replay_surface *surface, struct error *error)
{
    const struct surface_facts *facts = &surface->facts;
    const struct surface_format *format = &facts->format;
    bool is_exact;
    EGLConfig config = nearest_config(replay, format, &is_exact);
    const EGLint attributes[] = {EGL_WIDTH,
                                 facts->width,
                                 EGL_HEIGHT,
                                 facts->height,
                                 format->srgb ? EGL_GL_COLORSPACE : EGL_NONE,
                                 EGL_GL_COLORSPACE_SRGB,
                                 EGL_NONE};
    surface->handle = replay->egl->CreatePbufferSurface(replay->platform->display, config, attributes);
    if (!surface->handle)
        return fail(error, "this driver cannot make a %dx%d%s surface (EGL error 0x%x); replay on another",
                    facts->width, facts->height, format->srgb ? " sRGB" : "", replay->egl->GetError());
    if (!is_exact)
        replay_warn(replay,
                    "this driver has no surface with %d/%d/%d/%d colour bits, %d of depth, %d of stencil and %d "
                    "samples, so the nearest stands in",
                    format->red, format->green, format->blue, format->alpha, format->depth, format->stencil,
                    format->samples);
    return true;
}

struct replay_surface *surface_get(struct replay *replay, uint32_t id, struct error *error)
{
    if (id == 0 || id > replay->capture->surfaces.count) {
        record_malformed(replay->capture, &replay->record, error);
        return NULL;
    }
    struct replay_surface *surface = &replay->surfaces[id - 1];
    if (!surface->facts.format.red)
        surface->facts = replay->capture->surfaces.items[id - 1];
    return surface->handle || surface_create(replay, surface, error) ? surface : NULL;
}

static bool make_current(struct replay *replay, struct replay_context *context, struct error *error)
{
    EGLSurface handles[] = {context->stand_in, context->stand_in};
    const uint32_t ids[] = {context->draw, context->read};
    for (int i = 0; i < 2; i++) {
        struct replay_surface *surface = ids[i] ? surface_get(replay, ids[i], error) : NULL;
        if (ids[i] && !surface)
            return false;
        handles[i] = surface ? surface->handle : handles[i];
    }
    if (!replay->egl->MakeCurrent(replay->platform->display, handles[0], handles[1], context->handle))
        return fail(error, "this driver cannot use a context with its surface (EGL error 0x%x); replay on another",
                    replay->egl->GetError());
    replay->current = context;
    replay->gl.shadow = &context->shadow;
    return true;
}

bool context_bind_surfaces(struct replay *replay, uint32_t draw, uint32_t read, struct error *error)
{
    if (replay->loops > 1 && replay->current->draw == draw && replay->current->read == read)
        return true;
    replay->current->draw = draw;
    replay->current->read = read;
    return make_current(replay, replay->current, error);
}

void surface_retire(struct replay *replay, uint32_t id)
{
    if (id == 0 || id > replay->capture->surfaces.count || !replay->surfaces[id - 1].handle)
        return;
    replay->egl->DestroySurface(replay->platform->display, replay->surfaces[id - 1].handle);
    replay->surfaces[id - 1].handle = NULL;
}

bool surface_resize(struct replay *replay, uint32_t id, int width, int height, struct error *error)
{
    struct replay_surface *surface = surface_get(replay, id, error);
    if (!surface)
        return false;
    if (replay->loops > 1 && surface->facts.width == width && surface->facts.height == height)
        return true;
    surface_retire(replay, id);
    surface->facts.width = width;
    surface->facts.height = height;
    return make_current(replay, replay->current, error);
}

static struct replay_context *live_context_in(struct replay *replay, uint32_t group, const struct replay_context *but)
{
    for (struct replay_context *each = replay->contexts; each < replay->contexts + replay->capture->contexts.count;
         each++)
        if (each != but && each->handle && each->facts->group == group)
            return each;
    return NULL;
}

struct replay_context *context_of_same_group(struct replay *replay, uint32_t id)
{
    if (id == 0 || id > replay->capture->contexts.count)
        return NULL;
    return live_context_in(replay, replay->capture->contexts.items[id - 1].group, NULL);
}

static const struct surface_format plain = {.red = 8, .green = 8, .blue = 8, .alpha = 8};

static EGLSurface create_stand_in(const struct replay *replay, EGLConfig config)
{
    return replay->egl->CreatePbufferSurface(replay->platform->display, config,
                                             (const EGLint[]){EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE});
}

void context_swap(struct replay *replay)
{
    struct replay_context *context = replay->current;
    bool is_exact;
    if (!context->draw && !context->stand_in) {
        struct state_undo undo = {.gl = &replay->gl}; /* a context's first surface sets these two */
        state_save_before(&undo, &(struct gl_call){.id = CMD_glViewport});
        state_save_before(&undo, &(struct gl_call){.id = CMD_glScissor});
        context->stand_in = create_stand_in(replay, nearest_config(replay, &plain, &is_exact));
        make_current(replay, context, &(struct error){0});
        state_undo(&undo);
    }
    replay->egl->SwapBuffers(replay->platform->display, replay->egl->GetCurrentSurface(EGL_DRAW));
    replay->swapped = true;
}

static EGLContext create_handle(struct replay *replay, struct replay_context *context, EGLContext share)
{
    const struct context_facts *facts = context->facts;
    EGLDisplay display = replay->platform->display;
    bool is_exact;
    bool needs_config = !has_extension(replay, "EGL_KHR_no_config_context");
    bool needs_surface = !has_extension(replay, "EGL_KHR_surfaceless_context");
    EGLConfig config = !needs_config && !needs_surface
                           ? NULL
                           : nearest_config(replay, context_first_format(replay->capture, facts), &is_exact);
    if (needs_surface)
        context->stand_in = create_stand_in(replay, config);
    bool robust = facts->robust && has_extension(replay, "EGL_EXT_create_context_robustness");
    EGLContext handle = NULL;
    for (int major = gl_version_reaches(facts->version, GL_API_ES, 30) ? 3 : 2; !handle && major >= 2; major--) {
        const EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, major,
                                     robust ? EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT : EGL_NONE, EGL_TRUE, EGL_NONE};
        handle = replay->egl->CreateContext(display, needs_config ? config : NULL, share, attributes);
    }
    return handle;
}

static void release_context(struct replay *replay, struct replay_context *context)
{
    replay->last_read = (struct pixels){0};
    if (context == replay->current) {
        replay->egl->MakeCurrent(replay->platform->display, NULL, NULL, NULL);
        replay->current = NULL;
    }
    if (context->handle)
        replay->egl->DestroyContext(replay->platform->display, context->handle);
    if (context->stand_in)
        replay->egl->DestroySurface(replay->platform->display, context->stand_in);
    objects_forget(replay, false, context->number);
    for (int i = 0; i < CLIENT_ARRAYS; i++)
        bytes_finish(&context->client_arrays[i]);
    object_release(context->program);
    *context = (struct replay_context){0};
}

static bool create_context(struct replay *replay, struct replay_context *context, struct error *error)
{
    context->number = context - replay->contexts + 1;
    context->facts = &replay->capture->contexts.items[context->number - 1];
    struct replay_context *share = live_context_in(replay, context->facts->group, context);
    context->handle = create_handle(replay, context, share ? share->handle : NULL);
    if (!context->handle)
        return fail(error, "this driver cannot make an OpenGL ES context (EGL error 0x%x); see `glspy doctor`",
                    replay->egl->GetError());
    context->shadow = new_context_shadow;
    if (share && share->destroyed)
        release_context(replay, share);
    context->group = map_get(&replay->groups, context->facts->group);
    if (!context->group) {
        context->group = NEW(struct replay_group);
        context->group->side = (struct side_context){.egl = replay->egl, .shared = true};
        map_put(&replay->groups, context->facts->group, context->group);
    }
    return true;
}

bool context_enter(struct replay *replay, uint32_t id, struct error *error)
{
    if (id > replay->capture->contexts.count)
        return record_malformed(replay->capture, &replay->record, error);
    checkpoints_drop(replay);
    /* The program's threads waited for each other in ways that we did not see. */
    replay_finish(replay);
    struct replay_context *context = &replay->contexts[id - 1];
    if ((!context->handle && !create_context(replay, context, error)) || !make_current(replay, context, error))
        return false;
    if (replay->renderer)
        return true;
    if (!gl_dispatch_load(&replay->gl, replay->platform->look_up)) {
        replay->current = NULL;
        return fail(error, "this driver gave no OpenGL ES 2.0 context; see `glspy doctor`");
    }
    replay->gl.shadow = &context->shadow;
    replay->renderer = text_copy((const char *)replay->gl.GetString(GL_RENDERER));
    return true;
}

static void group_destroy(void *any)
{
    struct replay_group *group = any;
    side_context_finish(&group->side, NULL);
    map_finish(&group->syncs, NULL);
    free(group);
}

void context_retire(struct replay *replay)
{
    struct replay_context *context = replay->current;
    uint32_t group = context->facts->group;
    bool is_last_alive = !live_context_in(replay, group, context);
    replay_finish(replay);
    context->destroyed = true;
    if (is_last_alive && context_is_shared_later(replay->capture, context->facts))
        return;
    release_context(replay, context);
    if (is_last_alive) {
        objects_forget(replay, true, group);
        group_destroy(map_remove(&replay->groups, group));
    }
}

void contexts_destroy(struct replay *replay)
{
    checkpoints_destroy(replay);
    replay_finish(replay);
    map_for_each(entry, &replay->images)
        replay->egl->DestroyImageKHR(replay->platform->display, entry->value);
    map_finish(&replay->images, NULL);
    map_finish(&replay->by_driver_name, NULL);
    entity_table_clear(&replay->objects);
    for (size_t i = 0; i < replay->capture->contexts.count; i++)
        release_context(replay, &replay->contexts[i]);
    map_finish(&replay->groups, group_destroy);
    for (size_t i = 0; i < replay->capture->surfaces.count; i++) {
        surface_retire(replay, i + 1);
        replay->surfaces[i] = (struct replay_surface){0};
    }
}
