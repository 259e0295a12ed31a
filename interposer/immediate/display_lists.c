#include "interposer/immediate/display_lists.h"

#include "interposer/counters.h"
#include "interposer/immediate/call_log.h"
#include "interposer/loader/driver.h"
#include "interposer/override/hooks.h"

/* GL_MAX_LIST_NESTING is at least this, and no more on any driver that we know. */
enum { MAX_NESTING = 64 };

#define SHADING_OVERRIDES (OVERRIDE_BIT(TEX2X2) | OVERRIDE_BIT(NULL_FS) | OVERRIDE_BIT(NO_FILTER) | OVERRIDE_EDITS)
#define ALL_OVERRIDES (DRAW_OVERRIDES | OVERRIDE_EDITS)

struct list_reference {
    GLuint name;
    bool adds_base; /* as those of glCallLists do */
};

struct display_list {
    struct list_contents own; /* without the lists that it calls */
    ARRAY(struct list_reference) nested;
    struct bytes state_calls; /* what is left of it without its geometry */
};

struct list_compiler {
    GLuint name;
    bool executes;
    struct display_list *list;
    struct counters counters_before;
    int matrix_depth;

    /* Of the attributes that were set since the last other change of state, only the last values last. */
    ARRAY(struct bytes) last_attributes;
    size_t attribute_count;
};

static void list_destroy(void *pointer)
{
    struct display_list *list = pointer;
    if (!list)
        return;
    array_finish(&list->nested);
    bytes_finish(&list->state_calls);
    free(list);
}

void lists_forget_group(struct share_group *group)
{
    map_finish(&group->display_lists, list_destroy);
}

void lists_forget_context(struct context *context)
{
    struct list_compiler *compiler = context->immediate.list;
    if (!compiler)
        return;
    list_destroy(compiler->list);
    array_for_each(log, &compiler->last_attributes)
        bytes_finish(log);
    array_finish(&compiler->last_attributes);
    free(compiler);
    context->immediate.list = NULL;
}

/* Gives the name number `index` of a glCallList or glCallLists, without the base. */
static bool called_name(const struct gl_call *call, int64_t index, GLuint *name)
{
    if (call->id == CMD_glCallList) {
        *name = call->args[0].u;
        return index == 0;
    }
    const void *names = gl_pointer(call->args[2]);
    GLenum type = call->args[1].u;
    if (index >= call->args[0].i || !names || type < GL_BYTE || type > GL_4_BYTES)
        return false;
    *name = type == GL_BYTE             ? (GLuint)((const GLbyte *)names)[index]
            : type == GL_UNSIGNED_BYTE  ? ((const GLubyte *)names)[index]
            : type == GL_SHORT          ? (GLuint)((const GLshort *)names)[index]
            : type == GL_UNSIGNED_SHORT ? ((const GLushort *)names)[index]
            : type == GL_FLOAT          ? (GLuint)((const GLfloat *)names)[index]
            : type < GL_FLOAT           ? ((const GLuint *)names)[index]
                                        : 0;
    for (int64_t size = type >= GL_2_BYTES ? type - GL_2_BYTES + 2 : 0, byte = 0; byte < size; byte++)
        *name = *name << 8 | ((const GLubyte *)names)[index * size + byte];
    return true;
}

static void add_contents(struct list_contents *sum, const struct context *context, GLuint name, int depth)
{
    const struct display_list *list = map_get(&context->group->display_lists, name);
    if (!list || depth == MAX_NESTING)
        return;
    const struct list_contents *own = &list->own;
    sum->draws |= own->draws;
    sum->has_other_work |= own->has_other_work;
    sum->has_lasting_state |= own->has_lasting_state;
    sum->begins = own->begins || (sum->begins && !own->ends);
    sum->ends |= own->ends;
    sum->defeats |= own->defeats;
    sum->primitives += own->primitives;
    sum->state_changes += own->state_changes;
    sum->loose_vertices += own->loose_vertices;
    array_for_each(nested, &list->nested)
        add_contents(sum, context, nested->name + (nested->adds_base ? context->immediate.list_base : 0), depth + 1);
}

struct list_contents lists_called_by(struct context *context, const struct gl_call *call)
{
    struct list_contents sum = {0};
    GLuint name, base = call->id == CMD_glCallLists ? context->immediate.list_base : 0;
    shim_lock();
    for (int64_t i = 0; called_name(call, i, &name); i++) {
        name += base;
        if (!map_get(&context->group->display_lists, name) && context_is_ready(context) && context->gl.IsList(name))
            sum.is_incomplete = true;
        add_contents(&sum, context, name, 0);
    }
    shim_unlock();
    if (sum.is_incomplete) {
        sum.draws = sum.has_lasting_state = true;
        sum.defeats = ALL_OVERRIDES;
    }
    return sum;
}

static void run_state_calls(const struct context *context, GLuint name, int depth)
{
    const struct display_list *list = depth < MAX_NESTING ? map_get(&context->group->display_lists, name) : NULL;
    struct gl_call call;
    for (size_t at = 0; list && call_log_next(&list->state_calls, &at, &call);) {
        if (call.id == CMD_glCallList)
            run_state_calls(context, call.args[0].u, depth + 1);
        else
            driver_gl_run(&call);
    }
}

void lists_run_without_draws(struct context *context, const struct gl_call *call)
{
    GLuint name;
    shim_lock();
    for (int64_t i = 0; called_name(call, i, &name); i++)
        run_state_calls(context, name + (call->id == CMD_glCallLists ? context->immediate.list_base : 0), 0);
    shim_unlock();
}

/* Whether both set the same attribute, or the same property of the material. */
static bool sets_the_same(const struct gl_call *a, const struct gl_call *b)
{
    const struct gl_command *command = gl_call_command(a);
    bool is_same = a->id == b->id;
    for (int i = 0; is_same && i < command->param_count; i++)
        if (command->params[i].type == TYPE_ENUM || command->params[i].role == ROLE_INDEX)
            is_same = a->args[i].u == b->args[i].u;
    return is_same;
}

static bool keep_attribute(struct list_compiler *compiler, const struct gl_call *call)
{
    struct gl_call kept;
    size_t slot = 0;
    while (slot < compiler->attribute_count &&
           !(call_log_next(&compiler->last_attributes.items[slot], &(size_t){0}, &kept) && sets_the_same(call, &kept)))
        slot++;
    if (slot == compiler->last_attributes.count)
        *array_add(&compiler->last_attributes) = (struct bytes){0};
    compiler->attribute_count += slot == compiler->attribute_count;

    /* It goes last, since another command may have set the same attribute in between. */
    struct bytes *logs = compiler->last_attributes.items, reused = logs[slot];
    memmove(logs + slot, logs + slot + 1, (compiler->attribute_count - 1 - slot) * sizeof *logs);
    reused.size = 0;
    logs[compiler->attribute_count - 1] = reused;
    return call_log_add(&logs[compiler->attribute_count - 1], call);
}

static void flush_attributes(struct list_compiler *compiler)
{
    for (size_t i = 0; i < compiler->attribute_count; i++)
        bytes_append(&compiler->list->state_calls, compiler->last_attributes.items[i].data,
                     compiler->last_attributes.items[i].size);
    compiler->attribute_count = 0;
}

static unsigned defeated_by_capability(GLenum capability)
{
    bool shades = texture_target_index(capability) >= 0 || capability == GL_FOG || capability == GL_COLOR_SUM ||
                  capability == GL_FRAGMENT_PROGRAM_ARB;
    return shades ? SHADING_OVERRIDES : capability == GL_BLEND ? OVERRIDE_BIT(NO_BLEND) : 0;
}

static unsigned defeated_by_state(const struct gl_call *call)
{
    const char *name = gl_commands[gl_call_canonical(call)].name;
    if (strstr(name, "glEnable") || strstr(name, "glDisable"))
        return defeated_by_capability(call->args[0].u);
    if (strstr(name, "Viewport"))
        return OVERRIDE_BIT(NULL_VIEWPORT);
    if (call->id == CMD_glPushAttrib || call->id == CMD_glPopAttrib)
        return ALL_OVERRIDES & ~OVERRIDE_BIT(NO_DRAWS);
    return strstr(name, "Tex") || strstr(name, "Sampler") || strstr(name, "Program") || strstr(name, "Uniform")
               ? SHADING_OVERRIDES
               : 0;
}

static bool is_transformation(enum gl_command_id canonical)
{
    static const enum gl_command_id commands[] = {CMD_glTranslatef, CMD_glTranslated,  CMD_glRotatef,
                                                  CMD_glRotated,    CMD_glScalef,      CMD_glScaled,
                                                  CMD_glPushMatrix, CMD_glMultMatrixf, CMD_glMultMatrixd};
    for (size_t i = 0; i < LENGTH(commands); i++)
        if (commands[i] == canonical)
            return true;
    return false;
}

static void note_state(struct list_compiler *compiler, const struct gl_call *call)
{
    struct list_contents *own = &compiler->list->own;
    enum gl_command_id id = gl_call_canonical(call);
    compiler->matrix_depth += id == CMD_glPushMatrix;
    bool passes =
        id == CMD_glShadeModel || (compiler->matrix_depth > 0 && (id == CMD_glPopMatrix || is_transformation(id)));
    compiler->matrix_depth -= id == CMD_glPopMatrix;
    own->has_lasting_state |= !passes;
    own->defeats |= defeated_by_state(call);
    flush_attributes(compiler);
    if (!call_log_add(&compiler->list->state_calls, call))
        own->defeats |= OVERRIDE_BIT(NO_DRAWS);
}

static void note_nested(struct list_compiler *compiler, const struct gl_call *call)
{
    GLuint name;
    for (int64_t i = 0; called_name(call, i, &name); i++)
        *array_add(&compiler->list->nested) = (struct list_reference){name, call->id == CMD_glCallLists};
    flush_attributes(compiler);
    if (!call_log_add(&compiler->list->state_calls, call))
        compiler->list->own.defeats |= OVERRIDE_BIT(NO_DRAWS);
}

static void note_compiled(struct context *context, const struct gl_call *call)
{
    struct list_compiler *compiler = context->immediate.list;
    struct list_contents *own = &compiler->list->own;
    uint32_t flags = gl_call_command(call)->flags;
    if (call->id == CMD_glBegin || call->id == CMD_glEnd) {
        own->ends |= call->id == CMD_glEnd && !own->begins;
        own->begins = call->id == CMD_glBegin;
    } else if (flags & COMMAND_VERTEX) {
        own->loose_vertices += !own->begins;
    } else if (flags & COMMAND_ATTRIBUTE) {
        bool is_vertex = gl_call_get(call, ROLE_INDEX, 1) == 0;
        if (!is_vertex && !keep_attribute(compiler, call))
            own->defeats |= OVERRIDE_BIT(NO_DRAWS);
    } else if (call->id == CMD_glCallList || call->id == CMD_glCallLists) {
        note_nested(compiler, call);
    } else if (flags & COMMAND_DRAW) {
        bool is_of_pixels = gl_call_find(call, ROLE_WIDTH) >= 0;
        own->has_lasting_state |= is_of_pixels;
        own->defeats |= is_of_pixels ? OVERRIDE_BIT(NULL_VIEWPORT) : 0;
    } else if (flags & COMMAND_STATE) {
        note_state(compiler, call);
    } else {
        own->has_other_work = own->has_lasting_state = true;
        own->defeats = ALL_OVERRIDES;
    }
}

static void count_contents(struct context *context, const struct list_contents *contents)
{
    counter_add(&context->counters.draws, contents->draws);
    counter_add(&context->counters.unsized_draws, contents->is_incomplete);
    counter_add(&context->counters.primitives, contents->primitives);
    counter_add(&context->counters.state_changes, contents->state_changes);
    counter_add(&context->immediate.vertices, contents->loose_vertices);
    context->has_other_work |= contents->has_other_work;
}

static void on_new_list(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    if (!context->gl.can.immediate_mode || !gl_integer(&context->gl, GL_LIST_INDEX))
        return;
    struct list_compiler compiler = {.name = call->args[0].u,
                                     .executes = call->args[1].u == GL_COMPILE_AND_EXECUTE,
                                     .list = NEW(struct display_list),
                                     .counters_before = context->counters};
    shim_lock();
    context->immediate.list = memory_copy(&compiler, sizeof compiler);
    intercept_select_table(context);
    shim_unlock();
}

/* The exported functions have counted the list's calls as if they had run. */
static void finish_list(struct context *context)
{
    struct list_compiler *compiler = context->immediate.list;
    struct display_list *list = compiler->list;
    struct counters *now = &context->counters, before = compiler->counters_before;
    flush_attributes(compiler);
    list->own.draws = now->draws != before.draws;
    list->own.primitives = now->primitives - before.primitives;
    list->own.state_changes = now->state_changes - before.state_changes;
    list->own.has_lasting_state |= compiler->matrix_depth != 0;
    if (list->own.begins || list->own.ends)
        list->own.defeats = ALL_OVERRIDES;
    shim_lock();
    before.upload_bytes = now->upload_bytes;
    *now = before;
    context->immediate.in_block = false;
    list_destroy(map_put(&context->group->display_lists, compiler->name, list));
    struct gl_call call = {CMD_glCallList, .args = {{.u = compiler->name}}};
    struct list_contents ran = compiler->executes ? lists_called_by(context, &call) : (struct list_contents){0};
    count_contents(context, &ran);
    if (ran.draws)
        override_count_unreached_draw();
    compiler->list = NULL;
    lists_forget_context(context);
    intercept_select_table(context);
    shim_unlock();
}

static void on_delete_lists(struct context *context, struct gl_call *call, const struct hook *next)
{
    struct map *lists = &context->group->display_lists;
    uint64_t first = call->args[0].u, count = call->args[1].i > 0 ? call->args[1].i : 0;
    shim_lock();
    forward(context, call, next);
    for (uint64_t name = first; name < first + count && lists->count > 0; name++)
        list_destroy(map_remove(lists, name));
    shim_unlock();
}

static void on_compiled_call(struct context *context, struct gl_call *call, const struct hook *next)
{
    forward(context, call, next);
    if (call->id != CMD_glEndList)
        note_compiled(context, call);
    else if (!context->immediate.list->executes || !context->immediate.in_block)
        finish_list(context);
}

hook_function *list_compiler_hook(enum gl_command_id canonical)
{
    if (canonical == CMD_glDeleteLists)
        return on_delete_lists;
    return command_is_listed(&gl_commands[canonical]) ? on_compiled_call : NULL;
}

/* Only a list that draws goes on to the other hooks, and only outside a block. */
static void on_call_list(struct context *context, struct gl_call *call, const struct hook *next)
{
    struct immediate_state *state = &context->immediate;
    if (!context->gl.can.immediate_mode) {
        driver_gl_run(call);
        return;
    }
    if (call->id == CMD_glCallLists && !state->in_block)
        state->list_base = gl_integer(&context->gl, GL_LIST_BASE);
    struct list_contents contents = lists_called_by(context, call);
    count_contents(context, &contents);
    if (state->in_block || (contents.draws && !contents.begins && !contents.ends))
        forward(context, call, next);
    else
        driver_gl_run(call);
    state->in_block = contents.begins || (state->in_block && !contents.ends);
}

hook_function *list_call_hook(enum gl_command_id canonical)
{
    return canonical == CMD_glCallList || canonical == CMD_glCallLists ? on_call_list : NULL;
}

hook_function *list_name_hook(enum gl_command_id canonical)
{
    return canonical == CMD_glNewList ? on_new_list : canonical == CMD_glDeleteLists ? on_delete_lists : NULL;
}
