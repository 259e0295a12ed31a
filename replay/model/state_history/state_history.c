/* The state history's objects and entries. */
#include "common/format/file.h"
#include "replay/model/state_history/parts.h"

static void entity_finish(struct entity *entity)
{
    map_finish(&entity->entries, free);
    array_for_each(label, &entity->labels)
        free(label->text);
    array_finish(&entity->labels);
    array_finish(&entity->writes);
    program_forget_variables(entity);
}

void history_init(struct state_history *history, const struct capture_file *capture)
{
    *history = (struct state_history){.capture = capture,
                                      .contexts = memory_zeroed(capture->contexts.count * sizeof *history->contexts)};
    entity_table_init(&history->table, capture, sizeof(struct entity), entity_finish);
    for (size_t i = 0; i < capture->contexts.count; i++)
        history->contexts[i].own = (struct entity){.name = i + 1, .born = BEFORE_CAPTURE, .died = NO_CALL};
    array_for_each(surface, &capture->surfaces)
        *array_add(&history->surfaces) = *surface;
}

void history_finish(struct state_history *history)
{
    for (size_t i = 0; i < history->capture->contexts.count; i++) {
        entity_finish(&history->contexts[i].own);
        array_finish(&history->contexts[i].writable);
    }
    array_for_each(entity, &history->entities)
        entity_release(*entity);
    entity_table_clear(&history->table);
    array_for_each(names, &history->variable_names)
        free(*names);
    array_finish(&history->variable_names);
    array_finish(&history->entities);
    array_finish(&history->surfaces);
    array_finish(&history->effect.objects);
    free(history->contexts);
}

static struct entity *find_named(const struct state_history *history, enum gl_object_kind kind, GLuint name)
{
    return entity_find(&history->table, history_context_number(history), kind, name);
}

static struct entity *add_named(struct state_history *history, enum gl_object_kind kind, GLuint name, int64_t born)
{
    struct entity *predecessor = find_named(history, kind, name);
    struct entity *entity = entity_add(&history->table, history_context_number(history), kind, name, born);
    entity->predecessor = predecessor;
    if (predecessor) {
        predecessor->generation = predecessor->generation ?: 1;
        entity->generation = predecessor->generation + 1;
    }
    return *array_add(&history->entities) = entity_hold(entity);
}

struct entity *history_object(struct state_history *history, enum gl_object_kind kind, GLuint name)
{
    struct entity *entity = find_named(history, kind, name);
    /* A deleted program or shader keeps its name while it is in use. */
    bool lives = entity && (entity->died == NO_CALL || kind == OBJECT_PROGRAM || kind == OBJECT_SHADER);
    return !name || lives ? entity : add_named(history, kind, name, history->call);
}

static struct entity *bound_or_default(struct state_history *history, enum gl_object_kind kind, GLenum pname,
                                       uint32_t index, GLenum target)
{
    struct entity *entity = history_bound(history, pname, index);
    if (!entity) {
        entity = entity_default(&history->table, history_context_number(history), kind, target);
        entity->born = history->current->own.born;
    }
    return entity;
}

struct entity *history_vertex_array(struct state_history *history)
{
    return bound_or_default(history, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY_BINDING, 0, 0);
}

struct entity *history_feedback(struct state_history *history)
{
    return bound_or_default(history, OBJECT_TRANSFORM_FEEDBACK, GL_TRANSFORM_FEEDBACK_BINDING, 0, 0);
}

struct entity *history_framebuffer(struct state_history *history, GLenum target)
{
    return bound_or_default(history, OBJECT_FRAMEBUFFER,
                            target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING,
                            0, 0);
}

struct entity *history_texture(struct state_history *history, GLenum target, uint32_t unit)
{
    int index = texture_target_index(target);
    return bound_or_default(history, OBJECT_TEXTURE, texture_targets[index < 0 ? 0 : index].binding, unit, target);
}

static struct entity *born_by(struct entity *entity, int64_t call)
{
    while (entity && entity->predecessor && entity->born > call)
        entity = entity->predecessor;
    return entity;
}

struct entity *history_find(const struct state_history *history, uint32_t context, enum gl_object_kind kind,
                            GLuint name, int64_t call)
{
    bool has_context = context - 1 < history->capture->contexts.count;
    return has_context ? born_by(entity_find(&history->table, context, kind, name), call) : NULL;
}

struct entity *history_find_same(const struct state_history *history, const struct entity *other)
{
    return born_by(map_get(&history->table.by_key, entity_key(other)), other->born);
}

const struct entry *entity_entry(const struct entity *owner, GLenum pname, uint32_t index)
{
    return !owner ? NULL
                  : map_get(&owner->entries, entry_key(pname, index))
                        ?: map_get(&owner->entries, entry_key(pname, ALL_INDICES));
}

struct entity *entity_bound(const struct entity *owner, GLenum pname, uint32_t index)
{
    const struct entry *entry = owner ? map_get(&owner->entries, entry_key(pname, index)) : NULL;
    return entry ? entry->object : NULL;
}

int64_t history_value(const struct state_history *history, GLenum pname, int64_t absent)
{
    const struct entry *entry = entity_entry(&history->current->own, pname, 0);
    return entry ? entry->values[0].i : absent;
}

static void toggle_in_digest(struct state_history *history, const struct entry *entry, GLenum pname)
{
    /* What cannot be compared counts as new each time. */
    const uint64_t parts[] = {(uintptr_t)entry, (uintptr_t)entry->object, entry->hash ?: (uint64_t)entry->set_by};
    *(pname == GL_UNIFORM ? &history->uniforms_digest : &history->others_digest) ^= hash_bytes(parts, sizeof parts);
}

struct entry *history_set(struct state_history *history, struct entity *owner, GLenum pname, uint32_t index,
                          struct entity *object, const union gl_value *values, size_t count)
{
    uint64_t hash = values ? hash_bytes(values, count * sizeof *values) | 1 : 0;
    struct entry *entry = map_get(&owner->entries, entry_key(pname, index));
    bool is_same = entry && hash && entry->hash == hash && entry->object == object;
    if (!entry)
        map_put(&owner->entries, entry_key(pname, index), entry = NEW(struct entry));
    else if (!is_same)
        toggle_in_digest(history, entry, pname);
    history->effect.sets = true;
    history->effect.changes |= !is_same;
    history->effect.is_needed |= !is_same || entry->section != history->section;
    owner->revision += !is_same;
    if (is_same && !history->is_own_call)
        return entry;
    *entry = (struct entry){.set_by = history->is_own_call ? history->call
                                      : history->call < 0  ? BEFORE_CAPTURE
                                                           : NO_CALL,
                            .section = history->is_own_call ? history->section : 0,
                            .hash = hash,
                            .object = object};
    for (size_t i = 0; values && i < count && i < LENGTH(entry->values); i++)
        entry->values[i] = values[i];
    if (!is_same)
        toggle_in_digest(history, entry, pname);
    return entry;
}

const union gl_value *record_words(const struct record *record, int index, size_t first, size_t count,
                                   union gl_value *out)
{
    const uint32_t *words = record_bytes(record, index, (first + count) * sizeof *words);
    for (size_t i = 0; words && i < count; i++)
        out[i].u = words[first + i];
    return words ? out : NULL;
}

struct entity *history_involve(struct state_history *history, struct entity *entity)
{
    /* A call may name thousands, so only the last few are looked through. */
    size_t count = history->effect.objects.count;
    bool is_new = entity && entity->name;
    for (size_t i = count > 8 ? count - 8 : 0; i < count; i++)
        is_new &= history->effect.objects.items[i] != entity;
    if (is_new)
        *array_add(&history->effect.objects) = entity;
    return entity;
}

static void follow_name(struct state_history *history, const struct record *record, enum gl_object_kind kind,
                        GLuint name, bool is_result)
{
    unsigned flags = gl_call_command(&record->call)->flags;
    struct entity *entity = find_named(history, kind, name);
    if (!name)
        return;
    if (!record->error && (is_result || (flags & COMMAND_GENERATES)))
        entity = add_named(history, kind, name, history->call);
    else if (record->error || (flags & (COMMAND_QUERY | COMMAND_INERT | COMMAND_DELETES)))
        entity = entity ?: add_named(history, kind, name, BEFORE_CAPTURE);
    else
        entity = history_object(history, kind, name);
    history_involve(history, entity);
    if (!record->error && (flags & COMMAND_DELETES) && entity->died == NO_CALL) {
        entity->died = history->call;
        history_unbind(history, entity);
    }
}

static void follow_names(struct state_history *history, const struct record *record)
{
    const struct gl_command *command = gl_call_command(&record->call);
    for (int i = 0; i < command->param_count; i++) {
        enum gl_object_kind kind = command->params[i].object ? gl_call_object_kind(&record->call, i) : OBJECT_NONE;
        if (kind == OBJECT_NONE || kind == OBJECT_SYNC)
            continue;
        const GLuint *names = record_bytes(record, i, 0);
        if (command->params[i].rule == DATA_VALUE)
            follow_name(history, record, kind, record->call.args[i].u, false);
        for (size_t n = 0; names && n < record->sizes[i] / sizeof *names; n++)
            follow_name(history, record, kind, names[n], false);
    }
    if (command->result.object == OBJECT_PROGRAM || command->result.object == OBJECT_SHADER)
        follow_name(history, record, command->result.object, record->call.result.u, true);
}

static void follow_label(struct state_history *history, const struct record *record)
{
    if (history->effect.objects.count)
        *array_add(&history->effect.objects.items[0]->labels) =
            (struct label){history->call < 0 ? 0 : history->call, text_copy(record_string(record, 3))};
}

static void enter_context(struct state_history *history, uint32_t id)
{
    struct history_context *context = id && id <= history->capture->contexts.count ? &history->contexts[id - 1] : NULL;
    history->section += context != history->current;
    history->current = context;
    if (context && !context->seen)
        context->own.born = history->call;
    if (context)
        context->seen = true;
}

static bool follow_surfaces_and_labels(struct state_history *history, const struct record *record)
{
    const union gl_value *args = record->call.args;
    switch (gl_call_canonical(&record->call)) {
    case CMD_eglMakeCurrent:
        history->current->surface = args[0].u <= history->surfaces.count ? args[0].u : 0;
        return true;
    case CMD_glspyResize:
        if (args[0].u - 1 < history->surfaces.count) {
            history->surfaces.items[args[0].u - 1].width = (int)args[1].i;
            history->surfaces.items[args[0].u - 1].height = (int)args[2].i;
        }
        return true;
    case CMD_glObjectLabel:
    case CMD_glLabelObjectEXT:
        follow_label(history, record);
        return true;
    default:
        return false;
    }
}

void history_follow(struct state_history *history, const struct record *record, int64_t call)
{
    enum gl_command_id canonical = gl_call_canonical(&record->call);
    struct effect *effect = &history->effect;
    effect->objects.count = 0;
    effect->uniform = NULL;
    effect->sets = effect->changes = effect->is_needed = effect->sets_uniform = false;
    history->call = call;
    history->is_own_call = call >= 0 && record_is_call(record);
    history->section += canonical == CMD_glspyFrameEnd || canonical == CMD_eglSwapBuffers;
    enter_context(history, record->context);
    if (canonical == CMD_glspyImageEnd) /* it needs no context */
        entity_follow_storage(&history->table, 0, NULL, &record->call, NULL);
    if (!history->current)
        return;
    follow_names(history, record);
    if (gl_call_command(&record->call)->flags & COMMAND_UNSUPPORTED)
        return;
    bool is_followed = !record->error && !(record->flags & RECORD_REPLACED) &&
                       (follow_surfaces_and_labels(history, record) || history_follow_binding(history, record) ||
                        history_follow_program(history, record) || history_follow_setting(history, record));
    if (!is_followed)
        history_follow_contents(history, record);
}
