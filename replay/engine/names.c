/* From the program's object names, uniform locations and block indices to this driver's. */
#include "replay/engine/session.h"

/* Locations are kept plus this, since a map cannot hold 0 and a location can be -1. */
enum { LOCATION_BIAS = 2 };

static void object_finish(struct entity *entity)
{
    struct replay_object *object = (struct replay_object *)entity;
    map_finish(&object->locations, NULL);
    map_finish(&object->blocks, NULL);
    program_forget_description(object);
    bytes_finish(&object->linked);
    bytes_finish(&object->pending);
    bytes_finish(&object->contents);
}

void objects_init(struct replay *replay)
{
    entity_table_init(&replay->objects, replay->capture, sizeof(struct replay_object), object_finish);
}

const struct replay_object *replay_bound_texture(struct replay *replay, GLenum target)
{
    GLuint name = bound_texture(&replay->gl, target);
    if (name || texture_target_index(target) < 0)
        return object_named(replay, OBJECT_TEXTURE, name);
    return replay_object_of(entity_default(&replay->objects, replay->current->number, OBJECT_TEXTURE, target));
}

static uint64_t driver_key(const struct replay_object *object)
{
    return name_key(object->entity.owner, object->entity.kind, object->name);
}

void object_add(struct replay *replay, enum gl_object_kind kind, GLuint captured_name, GLuint name)
{
    if (!captured_name)
        return;
    object_forget(replay, object_captured(replay, kind, captured_name));
    struct replay_object *object =
        (struct replay_object *)entity_add(&replay->objects, replay->current->number, kind, captured_name,
                                           replay->in_setup ? BEFORE_CAPTURE : (int64_t)replay->calls_done);
    object->name = name;
    if (name)
        map_put(&replay->by_driver_name, driver_key(object), object);
}

struct replay_object *object_add_copy(struct replay *replay, const struct replay_object *original, GLuint name)
{
    const struct entity *entity = &original->entity;
    struct replay_object *copy = NEW(struct replay_object);
    copy->entity = (struct entity){.kind = entity->kind,
                                   .name = entity->name,
                                   .owner = entity->owner,
                                   .needs_owner = entity->needs_owner,
                                   .born = entity->born,
                                   .references = 1,
                                   .finish = object_finish};
    copy->name = name;
    map_put(&replay->by_driver_name, driver_key(copy), copy);
    return copy;
}

void object_forget(struct replay *replay, struct replay_object *object)
{
    if (object && map_get(&replay->by_driver_name, driver_key(object)) == object)
        map_remove(&replay->by_driver_name, driver_key(object));
    if (object && map_get(&replay->objects.by_key, entity_key(&object->entity)) == object)
        entity_remove(&replay->objects, &object->entity);
}

void object_remember(struct replay *replay, struct replay_object *object)
{
    if (map_get(&replay->objects.by_key, entity_key(&object->entity)))
        return;
    map_put(&replay->objects.by_key, entity_key(&object->entity), object_hold(object));
    map_put(&replay->by_driver_name, driver_key(object), object);
}

void objects_forget(struct replay *replay, bool shared, uint32_t owner)
{
    AUTO_FREE ARRAY(struct replay_object *) gone = {0};
    map_for_each(each, &replay->objects.by_key)
        if (entity_is_shared(each->value) == shared && ((struct entity *)each->value)->owner == owner)
            *array_add(&gone) = each->value;
    array_for_each(object, &gone)
        object_forget(replay, *object);
}

GLuint replay_translate_name(struct replay *replay, enum gl_object_kind kind, GLuint captured_name)
{
    const struct gl_dispatch *gl = &replay->gl;
    const struct replay_object *object = object_captured(replay, kind, captured_name);
    if (object || !captured_name)
        return object ? object->name : 0;
    GLuint name = 0;
    enum gl_command_id generate = name_commands[kind].generate;
    if (generate && gl->functions[generate]) {
        ((PFNGLGENBUFFERSPROC)gl->functions[generate])(1, &name);
        object_add(replay, kind, captured_name, name);
    }
    return name;
}

/* The program whose uniform the call sets. */
static const struct replay_object *program_of(struct replay *replay, const struct gl_call *captured)
{
    const struct gl_dispatch *gl = &replay->gl;
    if (gl_call_command(captured)->params[0].role == ROLE_PROGRAM)
        return object_captured(replay, OBJECT_PROGRAM, captured->args[0].u);
    if (replay->current->program || !gl->BindProgramPipeline)
        return replay->current->program;
    GLint pipeline = gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING), name = 0;
    if (pipeline)
        gl->GetProgramPipelineiv(pipeline, GL_ACTIVE_PROGRAM, &name);
    return object_named(replay, OBJECT_PROGRAM, name);
}

int64_t location_translate(struct replay *replay, const struct gl_call *captured, int index)
{
    const struct replay_object *program = program_of(replay, captured);
    int64_t location = captured->args[index].i;
    if (!program || !program->locations_differ)
        return location;
    bool is_block = gl_call_command(captured)->params[index].object == OBJECT_UNIFORM_BLOCK;
    void *known = map_get(is_block ? &program->blocks : &program->locations, location);
    return known ? (intptr_t)known - LOCATION_BIAS : -1;
}

static void warn_of_failed_link(struct replay *replay, const struct replay_object *program)
{
    char log[256] = "";
    replay->gl.GetProgramInfoLog(program->name, sizeof log, NULL, log);
    log[strcspn(log, "\n")] = '\0';
    replay_warn(replay, "program %u does not link on this driver%s%s", program->entity.name, log[0] ? ": " : "", log);
}

void locations_learn(struct replay *replay, const struct record *record, const char *const *names)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct replay_object *program = object_captured(replay, OBJECT_PROGRAM, record->call.args[0].u);
    GLenum interface = record->call.args[1].u;
    const GLint *captured = gl_pointer(record->call.args[4]);
    if (!program)
        return;
    if (interface == GL_UNIFORM) {
        map_finish(&program->locations, NULL);
        map_finish(&program->blocks, NULL);
        program->locations_differ = false;
    }
    if (!gl_program_integer(gl, program->name, GL_LINK_STATUS)) {
        warn_of_failed_link(replay, program);
        return;
    }
    for (int64_t i = 0; i < record->call.args[2].i; i++) {
        if (interface == GL_PROGRAM_INPUT) {
            GLint own = gl->GetAttribLocation(program->name, names[i]);
            if (own >= 0 && own != captured[i])
                replay_warn(replay, "this driver puts attribute %.80s of program %u at %d, not %d", names[i],
                            program->entity.name, own, captured[i]);
            continue;
        }
        bool is_block = interface == GL_UNIFORM_BLOCK && gl->GetUniformBlockIndex;
        GLint own = is_block ? (GLint)gl->GetUniformBlockIndex(program->name, names[i])
                             : gl->GetUniformLocation(program->name, names[i]);
        map_put(is_block ? &program->blocks : &program->locations, captured[i],
                (void *)((intptr_t)own + LOCATION_BIAS));
        program->locations_differ |= own != captured[i];
    }
}
