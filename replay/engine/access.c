/* What the public header shows of the engine's private structures. */
#include "replay/engine/session.h"

const struct gl_dispatch *replay_gl(const struct replay *replay)
{
    return &replay->gl;
}

const struct egl_dispatch *replay_egl(const struct replay *replay)
{
    return replay->egl;
}

struct capture_file *replay_capture(const struct replay *replay)
{
    return replay->capture;
}

const struct record *replay_record(const struct replay *replay)
{
    return &replay->record;
}

uint64_t replay_records_done(const struct replay *replay)
{
    return replay->records_done;
}

uint32_t replay_context(const struct replay *replay)
{
    return replay->current ? replay->current->number : 0;
}

bool replay_has_context(const struct replay *replay, uint32_t context)
{
    return replay->contexts[context - 1].handle && replay->contexts[context - 1].group;
}

struct side_context *replay_side_context(const struct replay *replay, uint32_t context)
{
    return &replay->contexts[context - 1].group->side;
}

const struct surface_facts *replay_surface(const struct replay *replay, uint32_t surface)
{
    return &replay->surfaces[surface - 1].facts;
}

const struct context_facts *replay_context_facts(const struct replay *replay)
{
    return replay->current->facts;
}

uint32_t replay_draw_surface(const struct replay *replay)
{
    return replay->current->draw;
}

uint32_t replay_read_surface(const struct replay *replay)
{
    return replay->current->read;
}

const struct bytes *replay_client_indices(const struct replay *replay)
{
    return &replay->client_indices;
}

const struct replay_object *replay_object(const struct replay *replay, enum gl_object_kind kind, GLuint name)
{
    return object_named(replay, kind, name);
}

const struct replay_object *replay_object_captured(const struct replay *replay, enum gl_object_kind kind,
                                                   GLuint captured_name)
{
    return object_captured(replay, kind, captured_name);
}

const struct replay_object *replay_program(const struct replay *replay)
{
    return replay->current->program;
}

const struct entity_table *replay_entities(const struct replay *replay)
{
    return &replay->objects;
}

const struct bytes *replay_client_array(const struct replay *replay, GLuint location)
{
    static const struct bytes none;
    return location < CLIENT_ARRAYS ? &replay->current->client_arrays[location] : &none;
}
