/* The `resource` question: what one texture, renderbuffer or buffer holds at one place.
 *
 * The answer has `call`, `approximate`, `resource` with the keys of an item of `resources`, and perhaps `notes[]`.
 * An image's also has:
 *   level, layer, face, sample, aspect   which one was read; `face` and `sample` only where they apply
 *   width, height
 *   channels, min[], max[]               such as "rgb", and the finite values of each
 *   nan, infinite                        how many texels have such a value
 *   at                                   with `x` and `y`: {x, y, value[]}
 *   shown_width, shown_height            of a PNG, with what view_render adds
 *   raw                                  of raw bytes: {format, type}, as glTexImage2D would take them
 * Its attachment is a PNG unless `format` says otherwise; with a `size` of 0 there is none. A buffer's has:
 *   columns[]                            {name, type, components, normalized, offset, stride}
 *   layout_from                          the draw whose attributes or indices gave the columns
 *   row_count, first, rows[]             {row, offset, values[]}, with an array of numbers for each column
 * and with `format` or `output` an attachment. What is not finite is the text "nan", "inf" or "-inf". */
#include <inttypes.h>

#include "replay/image/view.h"
#include "replay/questions/resources/catalog.h"
#include "replay/questions/resources/table.h"

static bool check_options(const struct options *options, const struct resource *resource, struct error *error)
{
    static const char *const for_images[] = {"level", "layer", "face", "sample", "aspect", "alpha",   "flip",
                                             "size",  "x",     "y",    "range",  "nan",    "channel", NULL};
    static const char *const for_buffers[] = {"as", "offset", "stride", "first", "count", NULL};
    for (const char *const *name = resource->kind == OBJECT_BUFFER ? for_images : for_buffers; *name; name++)
        if (options_get(options, *name))
            return fail(error, "--%s does not apply to a %s; leave it out", *name, gl_object_kind_name(resource->kind));
    return true;
}

/* Whether the capture has a mark that says that the resource is approximate or missing. */
static bool is_marked(const struct catalog *catalog, const struct resource *resource, cJSON *answer)
{
    const char *subject = SHORT_TEXT("%s %u", gl_object_kind_name(resource->kind), resource->entity->name);
    bool found = false;
    array_for_each(mark, &catalog->inspector->capture->marks) {
        bool fits = name_is_stand_in(resource->entity->name)
                        ? strncmp(mark->subject, "deleted ", strlen("deleted ")) == 0
                        : strcmp(mark->subject, subject) == 0;
        if (fits && mark->fidelity > FIDELITY_NOTE) {
            answer_note(answer, "the capture may not hold it exactly; %s: %s", mark->subject, mark->reason);
            found = true;
        }
    }
    return found;
}

static void note_undefined(const struct catalog *catalog, const struct resource *resource, cJSON *answer)
{
    const struct use *last = NULL,
                     *use = resource->used ? catalog->usage->memories.items[resource->used->memory] : NULL;
    for (; use && use->event->call < catalog->calls_done; use = use->after)
        if (use->access & USE_WRITES)
            last = use;
    if (last && (last->role == USE_INVALIDATE || last->role == USE_ALLOCATE))
        answer_note(answer, "what call %" PRIu64 " %s is undefined, and another driver may hold other values there",
                    last->event->call, last->role == USE_INVALIDATE ? "invalidated" : "allocated without data");
}

static bool ask(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    const char *wanted = options_get(&asking->options, "object");
    if (!wanted)
        return fail(error, "no object is chosen; give a label, or a kind and name such as texture:3");
    AUTO(catalog_finish) struct catalog catalog = {0};
    const struct resource *resource =
        catalog_start(&catalog, inspector, &asking->options, error) ? catalog_find(&catalog, wanted, error) : NULL;
    bool done = resource && check_options(&asking->options, resource, error);
    if (done) {
        json_add_count(answer, "call", catalog.last_call);
        resource_describe(resource, cJSON_AddObjectToObject(answer, "resource"));
        cJSON_AddBoolToObject(answer, "approximate", is_marked(&catalog, resource, answer));
        note_undefined(&catalog, resource, answer);
        done = (resource->kind == OBJECT_BUFFER ? resource_read_buffer : resource_read_image)(&catalog, resource,
                                                                                              asking, answer, error);
    }
    return done;
}

const struct question resource_question = {
    .name = "resource",
    .summary = "Show or export what one texture, renderbuffer or buffer holds",
    .ask = ask,
    .bare = {"object"},
    .options = {{"object", 0, "KIND:N|LABEL", "the object to show, such as texture:3"},
                CATALOG_OPTIONS,
                {"format", 0, "NAME",
                 "png, exr, npy or raw; for a buffer csv or raw (the default: by the file's name)"},
                {"level", 0, "N", "this mipmap level (the default: the first)"},
                {"layer", 0, "N", "this layer of an array, or slice of a 3D texture"},
                {"face", 0, "+x|-x|+y|-y|+z|-z", "this face of a cube"},
                {"sample", 0, "N", "this sample (the default: all, resolved)"},
                {"aspect", 0, "depth|stencil", "this part of an image that has both"},
                {"alpha", 0, NULL, "keep the alpha channel in a PNG"},
                {"flip", 0, NULL, "put row 0 at the top, as in most image files; GL has it at the bottom"},
                VIEW_OPTIONS,
                {"size", 0, "N", "shrink a PNG until neither side has more than N pixels"},
                {"x", 0, "X", "also give the exact values of the pixel in this column and row --y"},
                {"y", 0, "Y", "the row for --x, counted from the top"},
                {"as", 0, "TYPES", "a buffer's columns, such as vec3,ubyte4n (the default: as a draw reads it)"},
                {"offset", 0, "BYTES", "where a buffer's first row starts"},
                {"stride", 0, "BYTES", "the distance from one row of a buffer to the next"},
                PAGE_OPTIONS},
};
