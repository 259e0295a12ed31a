#include "interposer/intercept.h"

#include <errno.h>

#include "interposer/capture/capture.h"
#include "interposer/experiment/block.h"
#include "interposer/experiment/call_profile.h"
#include "interposer/hud/hud.h"
#include "interposer/loader/driver.h"
#include "interposer/override/hooks.h"
#include "interposer/timing/slow_calls.h"
#include "interposer/timing/timeline.h"

/* In each, a command goes straight to the driver unless it has a hook that matters then: each kind adds the hooks of
 * some parts to those before it. While profiling, all commands are intercepted. */
enum table_kind { TABLE_IDLE, TABLE_WATCHFUL, TABLE_STEERING, TABLE_PROFILING, TABLE_COUNT };

static const struct part {
    hook_function *(*hook_for)(enum gl_command_id canonical);
    enum table_kind matters_from;
} parts[] = {
    {errors_hook, TABLE_IDLE},       {unsupported_hook, TABLE_IDLE},
    {hud_hook, TABLE_STEERING},      {frame_end_hook, TABLE_IDLE},
    {slow_call_hook, TABLE_IDLE},    {slow_draw_hook, TABLE_WATCHFUL},
    {gpu_hook, TABLE_IDLE},          {stall_hook, TABLE_WATCHFUL},
    {upload_hook, TABLE_IDLE},       {experiment_hook, TABLE_STEERING},
    {override_hook, TABLE_STEERING}, {texture_hook, TABLE_IDLE},
    {buffer_hook, TABLE_IDLE},       {container_hook, TABLE_IDLE},
    {program_hook, TABLE_IDLE},      {object_hook, TABLE_IDLE},
    {all_objects_hook, TABLE_IDLE},
};

/* Each command's hooks in the order of the parts, and then the driver. They lie end to end, so that the room for a hook
 * of every part on every command is touched only as far as it is used. */
static struct hook hooks[CMD_GL_COUNT * (LENGTH(parts) + 1)];
static const struct hook *chains[CMD_GL_COUNT];
static struct gl_dispatch tables[TABLE_COUNT];

static void call_driver(struct context *context, struct gl_call *call, const struct hook *next)
{
    (void)context, (void)next;
    gl_function function = driver_gl_function(call->id);
    if (function)
        gl_call_command(call)->invoke(function, call);
}

static void build_chains(void)
{
    struct hook *next = hooks;
    for (int id = 0; id < CMD_GL_COUNT; id++) {
        chains[id] = next;
        for (size_t part = 0; part < LENGTH(parts); part++)
            next += (next->run = parts[part].hook_for(gl_commands[id].canonical)) != NULL;
        next++->run = call_driver;
    }
    for (int kind = 0; kind < TABLE_COUNT; kind++)
        tables[kind] = intercept_table;
}

static bool has_hook_in(enum table_kind kind, enum gl_command_id id)
{
    for (const struct part *part = parts; part < parts + LENGTH(parts); part++)
        if (kind >= part->matters_from && part->hook_for(gl_commands[id].canonical))
            return true;
    return false;
}

void intercept_add_context(const struct context *context)
{
    if (!chains[0])
        build_chains();
    for (int id = 0; id < CMD_GL_COUNT; id++)
        for (enum table_kind kind = TABLE_IDLE; kind < TABLE_PROFILING; kind++)
            if (tables[kind].functions[id] == intercept_table.functions[id] &&
                gl_provides(&context->gl, &gl_commands[id].providers) && !has_hook_in(kind, id) &&
                driver_gl_function(id))
                tables[kind].functions[id] = driver_gl_function(id);
    intercept_select_tables();
}

void intercept_watch_stalls(struct context *context, bool watch)
{
    watch |= slow_calls_time_draws(context);
    /* Another thread may be starting a capture. */
    const struct gl_dispatch *from = &tables[watch ? TABLE_IDLE : TABLE_WATCHFUL];
    __atomic_compare_exchange_n(&context->table, &from, &tables[watch ? TABLE_WATCHFUL : TABLE_IDLE], false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static const struct gl_dispatch *table_for(const struct context *context)
{
    if (capture_serial())
        return &intercept_table;
    if (block_has(PROBE_PROFILE) || timeline_wants_calls())
        return &tables[TABLE_PROFILING];
    return &tables[override_concerns(context) || block_has(PROBE_ALL) || hud_watches_access() ? TABLE_STEERING
                                                                                              : TABLE_IDLE];
}

void intercept_select_tables(void)
{
    for (struct context *context = contexts; context; context = context->next)
        if (context->is_followed)
            __atomic_store_n(&context->table, table_for(context), __ATOMIC_RELAXED);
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
    if (!context->is_followed || (gl_call_command(call)->flags & COMMAND_NOT_ES)) {
        /* Unlike a draw, a clear cannot fall between glBegin and glEnd, where our question would be an error. */
        if (call->id == CMD_glClear)
            mention_other_api();
        call_driver(context, call, NULL);
    } else if (context_table(context) == &intercept_table) {
        capture_call(context, call, chains[call->id]);
    } else if (context_table(context) == &tables[TABLE_PROFILING]) {
        (block_has(PROBE_PROFILE) ? call_profile_call : timeline_call)(context, call, chains[call->id]);
    } else {
        forward(context, call, chains[call->id]);
    }
    errno = saved_errno;
}
