/* The `resources` question: the textures, renderbuffers and buffers at one place.
 *
 * The answer has `call`, the last that has run; `total_bytes`, with shared memory counted once; and `resources[]`:
 *   id                        what `resource` takes, such as "texture:3"
 *   type, name, text, label   as everywhere
 *   bytes                     what its format needs, to which a driver may add; null for an unknown format
 *   memory_of                 {id, text...} of the one whose memory it shares, as a view, buffer texture or EGLImage
 *   read_by[], written_by[]   draws, in the whole capture, that may read or write it by this name
 *   uses[]                    {role, reads, writes, calls[], draws[]}, and for images perhaps `aspect`, and `levels`
 *                             and `layers` as [first, last]. A face counts as a layer, and a view as its original
 * A buffer also has `usage`, and perhaps `mapped`. The others have `level_count`, `aspects[]` and `levels[]`:
 * {level, face, format, width, height, layers, bytes}; and unless that is empty `target`, `faces`, `samples`, and the
 * first level's `format`, `width`, `height` and `layers`. A 3D texture's layers are its depth. */
#include "replay/questions/resources/catalog.h"

static bool is_used_by(const struct usage *usage, const struct resource *resource, uint64_t call)
{
    const struct usage_event *event = usage_of_call(usage, call);
    event_for_each_use(use, event)
        if (use->object == resource->used)
            return true;
    return false;
}

static bool ask(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    const struct options *options = &asking->options;
    bool only_used = options_get(options, "used");
    AUTO(catalog_finish) struct catalog catalog = {0};
    static const char *const kinds[] = {"buffer", "texture", "renderbuffer"};
    int kind = -1;
    if (only_used && !place_call_is_given(options))
        return fail(error, "--used is about one call; add --draw N or --call N");
    bool listed = options_choice(options, "type", kinds, LENGTH(kinds), &kind, error) &&
                  catalog_start(&catalog, inspector, options, error);
    if (listed) {
        uint64_t total = 0, call = catalog.last_call;
        json_add_count(answer, "call", call);
        cJSON *resources = cJSON_AddArrayToObject(answer, "resources");
        array_for_each(each, &catalog.resources) {
            if ((kind >= 0 && (int)each->kind != OBJECT_BUFFER + kind) ||
                (only_used && !is_used_by(catalog.usage, each, call)))
                continue;
            resource_describe(each, json_add_item(resources));
            total += each->owner ? 0 : each->bytes;
        }
        json_add_count(answer, "total_bytes", total);
        if (inspector->capture->first_frame > 0 && !only_used)
            answer_note(answer, "objects that the frames never touch are in a capture only with --all-objects");
    }
    return listed;
}

const struct question resources_question = {
    .name = "resources",
    .summary = "List the textures, renderbuffers and buffers, their sizes, and the draws that use them",
    .ask = ask,
    .options = {CATALOG_OPTIONS,
                {"type", 0, "KIND", "only texture, renderbuffer or buffer"},
                {"used", 0, NULL, "only those that this draw or call uses"}},
};
