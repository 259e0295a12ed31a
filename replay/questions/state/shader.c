/* The `shader` question: the sources that a draw's programs were linked from.
 *
 * The answer has the keys of an item of `calls`, with `gl_error` for `error`, and `shaders[]`: {stage, program, id,
 * label, linked_by, source}. `linked_by` is the call, or null for before the capture. A binary whose sources were never
 * seen has `unavailable`, the reason, in place of `stage` and `source`. With `stage`, the source is also the
 * attachment. */
#include <inttypes.h>

#include "common/gl/program/link_record.h"
#include "replay/glsl/glsl.h"
#include "replay/questions/place.h"
#include "replay/questions/state/state_view.h"

static void add_shader(const struct state_view *view, const struct stage_program *program, const char *source,
                       cJSON *item)
{
    const struct entity *entity = program->entity, *whole = outline_entity(view->outline, entity);
    const char *label = entity_label(whole, view->walk.call);
    if (source)
        cJSON_AddStringToObject(item, "stage", shader_stage_name(program->stage));
    json_add_count(item, "program", entity->name);
    json_add_text(item, "id", entity_id(whole));
    if (label)
        json_add_text(item, "label", label);
    json_add_index(item, "linked_by", entity->linked_by);
    json_add_text(item, source ? "source" : "unavailable",
                  source ?: "it was loaded as a binary of unknown source; capture with --refuse-binaries");
}

static bool add_shaders(const struct state_view *view, GLenum wanted, struct asking *asking, cJSON *answer,
                        struct error *error)
{
    cJSON *shaders = cJSON_AddArrayToObject(answer, "shaders");
    for (const struct stage_program *each = view->programs; each < view->programs + view->program_count; each++) {
        const char *linked = link_record_stage(&each->object->linked, each->stage);
        if (wanted && linked && each->stage != wanted)
            continue;
        AUTO_FREE char *source = linked ? glsl_original_source(linked) : NULL;
        add_shader(view, each, source, json_add_item(shaders));
        if (wanted && source) {
            bytes_printf(&asking->attachment, "%s", source);
            asking->media_type = "text/plain";
        }
    }
    if (!view->program_count)
        return fail(error, "no program is in use at call %" PRIu64 "; choose another draw or call", view->walk.call);
    return shaders->child ||
           fail(error, "there is no %s shader there; leave out --stage to see all", shader_stage_name(wanted));
}

static bool ask(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    const char *stage = options_get(&asking->options, "stage");
    GLenum wanted = 0;
    uint64_t call;
    if (!place_parse_call(inspector->capture, &asking->options, &call, error) ||
        (stage && !shader_stage_parse(stage, &wanted, error)))
        return false;
    if (!stage && options_get(&asking->options, "output"))
        return fail(error, "--output writes one shader; add --stage vertex or --stage fragment");
    struct state_view view;
    bool done = state_view_start(&view, inspector, call, error) && state_view_describe_call(&view, answer, error) &&
                add_shaders(&view, wanted, asking, answer, error);
    state_view_finish(&view);
    return done;
}

const struct question shader_question = {
    .name = "shader",
    .summary = "Show the sources of a draw's shaders",
    .ask = ask,
    .bare = {"draw"},
    .options = {PLACE_OPTIONS,
                {"stage", 0, "NAME", "only vertex, tess-control, tess-evaluation, geometry, fragment or compute"}},
};
