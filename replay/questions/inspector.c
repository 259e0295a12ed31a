#include "replay/questions/inspector.h"

#include "replay/engine/edits/edits.h"

struct inspector *inspector_open(const char *path, const struct replay_options *options, struct error *error)
{
    struct capture_file *capture = capture_open(path, error);
    if (!capture || !capture_index(capture, error)) {
        capture_close(capture);
        return NULL;
    }
    struct inspector *inspector = NEW(struct inspector);
    *inspector = (struct inspector){.capture = capture, .options = *options};
    return inspector;
}

void inspector_close(struct inspector *inspector)
{
    if (!inspector)
        return;
    inspector_forget(inspector);
    replay_destroy(inspector->replay);
    edit_list_destroy(inspector->options.edits);
    outline_destroy(inspector->outline);
    capture_close(inspector->capture);
    free(inspector);
}

struct replay *inspector_replay(struct inspector *inspector, struct error *error)
{
    if (!inspector->replay)
        inspector->replay = replay_create(inspector->capture, &inspector->options, error);
    return inspector->replay;
}

const struct outline *outline_get(struct inspector *inspector, struct error *error)
{
    if (!inspector->outline)
        inspector->outline = outline_create(inspector->capture, error);
    return inspector->outline;
}

void *inspector_derive(struct inspector *inspector, const struct derived *derived, struct error *error)
{
    void *value = map_get(&inspector->kept, (uintptr_t)derived) ?: derived->create(inspector, error);
    if (value)
        map_put(&inspector->kept, (uintptr_t)derived, value);
    return value;
}

void inspector_forget(struct inspector *inspector)
{
    map_for_each(each, &inspector->kept)
        ((const struct derived *)(uintptr_t)each->key)->destroy(each->value);
    map_finish(&inspector->kept, NULL);
}
