#include "interposer/context.h"

#include "interposer/capture/capture.h"
#include "interposer/control/server.h"
#include "interposer/control/trigger.h"
#include "interposer/egl/surfaces.h"
#include "interposer/glx/glx.h"
#include "interposer/immediate/display_lists.h"
#include "interposer/intercept.h"
#include "interposer/lifetime.h"
#include "interposer/loader/driver.h"
#include "interposer/timing/frames.h"
#include "interposer/timing/gpu.h"
#include "interposer/track/objects.h"

struct context no_context = {.table = &intercept_table};
SHIM_THREAD_LOCAL struct context *current_context = &no_context;
struct context *contexts;

struct context *context_create(EGLDisplay display, EGLContext handle, struct context *share)
{
    static uint32_t group_count;
    struct context *context = NEW(struct context);
    context->table = &intercept_table;
    context->patch_vertices = 3;
    context->egl = window_system(display);
    context->display = display;
    context->handle = handle;
    context->born_in_capture = capture_serial();
    context->group = share ? share->group : NEW(struct share_group);
    if (context->group->references++ == 0) {
        context->group->id = ++group_count;
        context->group->side = (struct side_context){.egl = context->egl, .shared = true};
    }
    context->next = contexts;
    contexts = context;
    return context;
}

struct context *context_find(EGLDisplay display, EGLContext handle)
{
    for (struct context *context = contexts; context; context = context->next)
        if (context->display == display && context->handle == handle && !context->destroyed)
            return context;
    return NULL;
}

static void group_release(struct share_group *group)
{
    if (--group->references > 0)
        return;
    side_context_finish(&group->side, NULL);
    objects_forget_shared(group);
    lists_forget_group(group);
    array_finish(&group->dying_programs);
    free(group);
}

void context_destroy(struct context *context)
{
    context->destroyed = true;
    if (context->in_use)
        return;
    capture_forget_context(context);
    frames_collect_counters(context);
    gpu_forget_context(context);
    overrides_destroy(context->overrides);
    objects_forget_unshared(context);
    lists_forget_context(context);
    bytes_finish(&context->immediate.held_calls);
    group_release(context->group);
    struct context **link = &contexts;
    while (*link != context)
        link = &(*link)->next;
    *link = context->next;
    free(context);
}

static void describe(struct context *context)
{
    context->described = true;
    context->is_followed = gl_dispatch_load(&context->gl, driver_gl_function);
    context->can_be_captured = gl_version_reaches(context->gl.version, GL_API_ES, 20);
    if (!context->is_followed)
        return;
    context->shadow = new_context_shadow;
    context->gl.shadow = &context->shadow;
    settings_complain();
    gpu_start(context);
    intercept_add_context(context);
    if (frames_start()) {
        lifetime_start_drawing();
        server_start(context);
        trigger_start();
    }
    if (context->can_be_captured)
        capture_start_if_due();
}

void context_switch(struct context *context, struct surface *draw, struct surface *read)
{
    struct context *previous = current_context;
    current_context = context;
    surface_hold(draw);
    surface_hold(read);
    if (previous != &no_context) {
        previous->in_use = previous == context;
        surface_release(previous->draw);
        surface_release(previous->read);
        previous->draw = previous->read = NULL;
        if (previous->destroyed)
            context_destroy(previous);
    }
    if (context == &no_context)
        return;
    context->in_use = true;
    context->draw = draw;
    context->read = read;
    if (!context->described)
        describe(context);
    /* By the time a thread ends, an X connection may be closed, and its GLX contexts gone with it. */
    if (!glx_owns(context->display))
        lifetime_watch_thread();
}

void contexts_reset_in_child(void)
{
    contexts = NULL;
    surfaces_reset_in_child();
}
