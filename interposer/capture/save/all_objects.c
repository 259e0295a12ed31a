/* For --all-objects: saves what the frames may never touch. */
#include "common/gl/call_data.h"
#include "interposer/capture/save/saving.h"
#include "interposer/errors.h"

/* Tracking has no record of an object unless there is something to note, and GL cannot list them. */
TRACKING_HOOK(on_generate)
{
    for (size_t i = 0; i < call_array_length(call, 1); i++)
        object_obtain(context, gl_call_object_kind(call, 1), ((const GLuint *)gl_pointer(call->args[1]))[i]);
}

/* A program may choose a buffer's name itself. */
TRACKING_HOOK(on_buffer_storage)
{
    GLuint name = bound_buffer(&context->gl, call->args[0].u);
    if (name)
        object_obtain(context, OBJECT_BUFFER, name);
}

hook_function *all_objects_hook(enum gl_command_id canonical)
{
    const struct gl_command *command = &gl_commands[canonical];
    /* A live shader edit is tried in each pipeline. */
    if (!settings.all_objects && canonical != CMD_glGenProgramPipelines)
        return NULL;
    if (canonical == CMD_glBufferData || canonical == CMD_glBufferStorageEXT)
        return on_buffer_storage;
    return command_generates_names(command) ? on_generate : NULL;
}

/* Its target is not known until the frames bind it, and its parameters cannot be saved before. */
static bool is_empty_texture(const struct object *object)
{
    return object->kind == OBJECT_TEXTURE && !((const struct texture *)object)->shape.target;
}

void save_all_objects(struct context *context)
{
    for (enum gl_object_kind kind = OBJECT_BUFFER; kind < OBJECT_KIND_COUNT; kind++) {
        AUTO_FREE ARRAY(uint64_t) names = {0}; /* saving one can add others to the map */
        map_for_each(entry, objects_of_kind(context, kind))
            if (!is_empty_texture(entry->value))
                *array_add(&names) = entry->key;
        array_sort(&names, compare_uint64);
        array_for_each(name, &names)
            touch(context, kind, *name, 0);
    }
}

void mark_unreached_objects(void)
{
    for (const struct context *context = contexts; context; context = context->next) {
        map_for_each(entry, &context->group->objects[OBJECT_BUFFER])
            if (is_saved(entry->value) && ((const struct buffer *)entry->value)->awaits_unmap)
                recording_mark_object(FIDELITY_MISSING, entry->value,
                                      "stayed mapped, so its contents could not be read");
        if (context->can_be_captured && context->capture_serial != running_capture)
            recording_mark(FIDELITY_NOTE, "a context",
                           "made no call in the captured frames, so the objects that only it can reach are left out");
    }
}
