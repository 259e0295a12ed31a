#include "interposer/intercept.h"

#include <errno.h>

#include "interposer/capture/capture.h"
#include "interposer/loader/driver.h"

enum { MAX_HOOKS = 6 };

static struct hook chains[CMD_GL_COUNT][MAX_HOOKS + 1];
/* They differ in whether a call whose only hook watches for stalls goes straight to the driver. */
static struct gl_dispatch idle_table, watchful_table;

static void call_driver(struct context *context, struct gl_call *call, const struct hook *next)
{
    (void)context, (void)next;
    gl_function function = driver_gl_function(call->id);
    if (function)
        gl_call_command(call)->invoke(function, call);
}

static void build_chains(void)
{
    static hook_function *(*const parts[])(enum gl_command_id) = {
        errors_hook,   unsupported_hook, frame_end_hook, gpu_hook,       stall_hook,   upload_hook,
        override_hook, texture_hook,     buffer_hook,    container_hook, program_hook, object_hook,
    };
    for (int id = 0; id < CMD_GL_COUNT; id++) {
        int count = 0;
        for (size_t part = 0; part < LENGTH(parts) && count < MAX_HOOKS; part++)
            count += (chains[id][count].run = parts[part](gl_commands[id].canonical)) != NULL;
        chains[id][count].run = call_driver;
        idle_table.functions[id] = watchful_table.functions[id] = intercept_table.functions[id];
    }
}

void intercept_select_table(struct context *context)
{
    if (!chains[0][0].run)
        build_chains();
    for (int id = 0; id < CMD_GL_COUNT; id++) {
        const struct hook *chain = chains[id];
        bool only_watched = chain[0].run == stall_hook(gl_commands[id].canonical) && chain[1].run == call_driver;
        if ((chain[0].run != call_driver && !only_watched) ||
            idle_table.functions[id] != intercept_table.functions[id] ||
            !gl_provides(&context->gl, &gl_commands[id].providers) || !driver_gl_function(id))
            continue;
        idle_table.functions[id] = driver_gl_function(id);
        if (!only_watched)
            watchful_table.functions[id] = driver_gl_function(id);
    }
    __atomic_store_n(&context->table, capture_serial() ? &intercept_table : &idle_table, __ATOMIC_RELAXED);
}

void intercept_watch_stalls(struct context *context, bool watch)
{
    /* Another thread may be starting a capture. */
    const struct gl_dispatch *from = watch ? &idle_table : &watchful_table;
    __atomic_compare_exchange_n(&context->table, &from, watch ? &watchful_table : &idle_table, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
}

void intercept_select_tables(void)
{
    for (struct context *context = contexts; context; context = context->next)
        if (context->is_es)
            intercept_select_table(context);
}

void mention_other_api(void)
{
    static bool said;
    if (__atomic_load_n(&said, __ATOMIC_RELAXED))
        return;
    PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)driver_gl_function(CMD_glGetString);
    const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
    if (version && !__atomic_exchange_n(&said, true, __ATOMIC_RELAXED))
        message("this program draws with %s%s, which is not timed or captured; glspy needs OpenGL ES 2.0 or later",
                strncmp(version, "OpenGL", strlen("OpenGL")) == 0 ? "" : "OpenGL ", version);
}

void intercept(struct gl_call *call)
{
    struct context *context = current_context;
    int saved_errno = errno;
    call->result.u = 0;
    if (!context->is_es) {
        /* Unlike a draw, a clear cannot fall between glBegin and glEnd, where our question would be an error. */
        if (call->id == CMD_glClear)
            mention_other_api();
        call_driver(context, call, NULL);
    } else if (context_table(context) == &intercept_table) {
        capture_call(context, call, chains[call->id]);
    } else {
        forward(context, call, chains[call->id]);
    }
    errno = saved_errno;
}
