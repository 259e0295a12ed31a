#include "interposer/intercept.h"

#include <errno.h>

#include "interposer/capture/capture.h"
#include "interposer/experiment/block.h"
#include "interposer/experiment/call_profile.h"
#include "interposer/hud/hud.h"
#include "interposer/loader/driver.h"
#include "interposer/override/hooks.h"
#include "interposer/threads/lockstep.h"
#include "interposer/timing/slow_calls.h"
#include "interposer/timing/timeline.h"

/* In each, a command goes straight to the driver unless it has a hook that matters then: each kind adds the hooks of
 * some parts to those before it. While profiling, all commands are intercepted. */
enum table_kind { TABLE_IDLE, TABLE_WATCHFUL, TABLE_STEERING, TABLE_PROFILING, TABLE_COUNT };

/* A context's calls take one of these routes, each of which has its own chains of hooks. The first two have tables too.
 */
enum route {
    ROUTE_CAPTURABLE, /* ES 2.0 and later */
    ROUTE_OTHER,      /* desktop OpenGL and ES 1.x */
    ROUTE_IN_LIST,    /* between glNewList and glEndList */
    ROUTE_IN_BLOCK,   /* between glBegin and glEnd */
    ROUTE_COUNT,
};

enum {
    CAPTURABLE = 1 << ROUTE_CAPTURABLE,
    OTHER = 1 << ROUTE_OTHER,
    IN_LIST = 1 << ROUTE_IN_LIST, /* for a command that the list takes, only the compiler's hook runs */
    IN_BLOCK = 1 << ROUTE_IN_BLOCK,
    ANY_API = CAPTURABLE | OTHER,
};

// clang-format off
static const struct part {
    hook_function *(*hook_for)(enum gl_command_id canonical);
    enum table_kind matters_from;
    unsigned routes;
} parts[] = {
    {list_compiler_hook, TABLE_IDLE,     IN_LIST},
    {list_name_hook,     TABLE_IDLE,     OTHER},
    {list_call_hook,     TABLE_IDLE,     OTHER | IN_BLOCK},
    {block_hook,         TABLE_STEERING, OTHER},
    {block_call_hook,    TABLE_IDLE,     IN_BLOCK},
    {errors_hook,        TABLE_IDLE,     ANY_API | IN_LIST},
    {unsupported_hook,   TABLE_IDLE,     CAPTURABLE},
    {hud_hook,           TABLE_STEERING, ANY_API},
    {frame_end_hook,     TABLE_IDLE,     ANY_API},
    {handover_hook,      TABLE_IDLE,     ANY_API},
    {slow_call_hook,     TABLE_IDLE,     ANY_API},
    {slow_draw_hook,     TABLE_WATCHFUL, ANY_API},
    {gpu_hook,           TABLE_IDLE,     ANY_API},
    {stall_hook,         TABLE_WATCHFUL, ANY_API},
    {upload_hook,        TABLE_IDLE,     ANY_API | IN_LIST},
    {experiment_hook,    TABLE_STEERING, ANY_API},
    {override_hook,      TABLE_STEERING, ANY_API},
    {texture_hook,       TABLE_IDLE,     ANY_API | IN_LIST},
    {buffer_hook,        TABLE_IDLE,     CAPTURABLE},
    {container_hook,     TABLE_IDLE,     ANY_API | IN_LIST},
    {program_hook,       TABLE_IDLE,     ANY_API | IN_LIST},
    {object_hook,        TABLE_IDLE,     ANY_API | IN_LIST},
    {direct_state_hook,  TABLE_IDLE,     OTHER | IN_LIST},
    {all_objects_hook,   TABLE_IDLE,     CAPTURABLE},
    {held_block_hook,    TABLE_STEERING, OTHER},
};
// clang-format on

/* Each command's hooks in the order of the parts, and then the driver. They lie end to end, so that the room for a hook
 * of every part on every command is touched only as far as it is used. */
static struct hook hooks[ROUTE_COUNT * CMD_GL_COUNT * (LENGTH(parts) + 1)], *free_hooks = hooks;
static const struct hook *chains[ROUTE_COUNT][CMD_GL_COUNT];
static struct gl_dispatch tables[ROUTE_OTHER + 1][TABLE_COUNT];

static void call_driver(struct context *context, struct gl_call *call, const struct hook *next)
{
    (void)context, (void)next;
    driver_gl_run(call);
}

static hook_function *hook_of(const struct part *part, enum route route, enum gl_command_id id)
{
    const struct gl_command *command = &gl_commands[id];
    bool is_left_out = route == ROUTE_CAPTURABLE ? id >= first_of_other_apis
                       : route == ROUTE_IN_LIST  ? command_is_listed(command) && part->routes != IN_LIST
                                                 : false;
    return (part->routes >> route & 1) && !is_left_out ? part->hook_for(command->canonical) : NULL;
}

static void build_chains(enum route route)
{
    if (chains[route][0])
        return;
    for (int id = 0; id < CMD_GL_COUNT; id++) {
        chains[route][id] = free_hooks;
        for (const struct part *part = parts; part < parts + LENGTH(parts); part++)
            free_hooks += (free_hooks->run = hook_of(part, route, id)) != NULL;
        free_hooks++->run = call_driver;
    }
    for (int kind = 0; route <= ROUTE_OTHER && kind < TABLE_COUNT; kind++)
        tables[route][kind] = intercept_table;
}

/* The first kind of table in which the command has a hook. */
static enum table_kind hooked_from(enum route route, enum gl_command_id id)
{
    enum table_kind first = TABLE_PROFILING;
    for (const struct part *part = parts; part < parts + LENGTH(parts); part++)
        if (part->matters_from < first && hook_of(part, route, id))
            first = part->matters_from;
    return first;
}

static enum route usual_route(const struct context *context)
{
    return context->can_be_captured ? ROUTE_CAPTURABLE : ROUTE_OTHER;
}

static const struct gl_dispatch *table_of(const struct context *context, enum table_kind kind)
{
    return &tables[usual_route(context)][kind];
}

void intercept_add_context(const struct context *context)
{
    enum route route = usual_route(context);
    build_chains(route);
    if (context->gl.can.immediate_mode) {
        build_chains(ROUTE_IN_LIST);
        build_chains(ROUTE_IN_BLOCK);
    }
    for (int id = 0; id < CMD_GL_COUNT; id++) {
        if (!gl_provides(&context->gl, &gl_commands[id].providers) || !driver_gl_function(id))
            continue;
        for (enum table_kind kind = TABLE_IDLE, end = hooked_from(route, id); kind < end; kind++)
            if (tables[route][kind].functions[id] == intercept_table.functions[id])
                tables[route][kind].functions[id] = driver_gl_function(id);
    }
    intercept_select_tables();
}

void intercept_watch_stalls(struct context *context, bool watch)
{
    watch |= slow_calls_time_draws(context) || context->batch_limit.draws;
    /* Another thread may be starting a capture. */
    const struct gl_dispatch *from = table_of(context, watch ? TABLE_IDLE : TABLE_WATCHFUL);
    __atomic_compare_exchange_n(&context->table, &from, table_of(context, watch ? TABLE_WATCHFUL : TABLE_IDLE), false,
                                __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

static const struct gl_dispatch *table_for(const struct context *context)
{
    if (capture_serial() && context->can_be_captured)
        return &intercept_table;
    if (block_has(PROBE_PROFILE) || timeline_wants_calls())
        return table_of(context, TABLE_PROFILING);
    if (context->immediate.list || context->immediate.holds_block)
        return &intercept_table;
    bool steers = override_concerns(context) || block_has(PROBE_ALL) || hud_watches_access() || lockstep_is_on();
    return table_of(context, steers ? TABLE_STEERING : TABLE_IDLE);
}

void intercept_select_table(struct context *context)
{
    __atomic_store_n(&context->table, table_for(context), __ATOMIC_RELAXED);
}

void intercept_select_tables(void)
{
    for (struct context *context = contexts; context; context = context->next)
        if (context->is_followed)
            intercept_select_table(context);
}

/* glBegin's exported function has already noted that a block begins. */
static const struct hook *chain_for(const struct context *context, enum gl_command_id id)
{
    const struct immediate_state *state = &context->immediate;
    return chains[state->list                            ? ROUTE_IN_LIST
                  : state->in_block && id != CMD_glBegin ? ROUTE_IN_BLOCK
                                                         : usual_route(context)][id];
}

/* An ES program that calls glBegin or glClearDepth may well have written that function itself, on top of ES. */
static void run_foreign_command(struct gl_call *call)
{
    driver_gl_prefer_loaded(call->id);
    driver_gl_run(call);
}

void intercept(struct gl_call *call)
{
    struct context *context = current_context;
    int saved_errno = errno;
    if (lockstep_is_on() && !capture_is_inside_call())
        lockstep_admit(context, call);
    const struct gl_dispatch *table = context_table(context);
    call->result.u = 0;
    if (!context->is_followed)
        driver_gl_run(call);
    else if (context->can_be_captured && call->id >= first_of_other_apis)
        run_foreign_command(call);
    else if (table == &intercept_table && context->can_be_captured)
        capture_call(context, call, chains[ROUTE_CAPTURABLE][call->id]);
    else if (table == table_of(context, TABLE_PROFILING))
        (block_has(PROBE_PROFILE) ? call_profile_call : timeline_call)(context, call, chain_for(context, call->id));
    else
        forward(context, call, chain_for(context, call->id));
    errno = saved_errno;
}
