#include "analysis/compare/draw_facts.h"

#include "common/base/hash.h"
#include "common/gl/program/link_record.h"
#include "replay/glsl/glsl.h"
#include "replay/questions/state/state_view.h"

enum { ELEMENTS_COMPARED = 64 };

struct gatherer {
    struct capture_facts *facts;
    struct map *pool;
    struct bytes text;
};

static const char *keep(struct map *pool, const char *text)
{
    uint64_t key = hash_bytes(text, strlen(text));
    if (!map_get(pool, key))
        map_put(pool, key, text_copy(text));
    return map_get(pool, key);
}

static const char *keep_gathered(struct gatherer *gatherer)
{
    const char *kept = keep(gatherer->pool, bytes_text(&gatherer->text));
    gatherer->text.size = 0;
    return kept;
}

static struct setting *add_setting(struct gatherer *gatherer, const char *stage, const char *group, const char *name,
                                   const char *text)
{
    struct map *pool = gatherer->pool;
    struct setting *setting = array_add(&gatherer->facts->settings);
    bytes_printf(&gatherer->text, "%s\n%s\n%s", stage, group, name);
    *setting = (struct setting){keep(pool, stage), keep(pool, group), keep(pool, name), keep(pool, text),
                                .key = keep_gathered(gatherer)};
    setting->same = setting->text;
    return setting;
}

/* The names of objects may differ between two runs that draw the same, so an object counts by its kind and label. */
static void add_value(struct gatherer *gatherer, const struct state_value *value)
{
    state_value_text(&gatherer->text, value);
    struct setting *setting =
        add_setting(gatherer, stage_names[value->stage], value->group, value->name, keep_gathered(gatherer));
    if (!value->object)
        return;
    bytes_printf(&gatherer->text, "%d\n%s\n%s", value->object->kind, value->label ?: "", value->text);
    setting->same = keep_gathered(gatherer);
    if (!value->label) {
        bytes_printf(&gatherer->text, "%s", entity_text(value->object, NULL));
        setting->object = keep_gathered(gatherer);
    }
}

static void add_state(struct gatherer *gatherer, struct state_view *view)
{
    state_values values = state_view_take_values(view);
    array_for_each(value, &values)
        if (!value->is_default)
            add_value(gatherer, value);
    state_values_finish(&values);
}

static void add_shaders(struct gatherer *gatherer, const struct state_view *view, struct draw_facts *draw)
{
    for (const struct stage_program *each = view->programs; each < view->programs + view->program_count; each++) {
        char *original = glsl_original_source(link_record_stage(&each->object->linked, each->stage)
                                                  ?: "(a binary of unknown source)");
        struct setting *setting = add_setting(gatherer, "shader", "", shader_stage_name(each->stage), original);
        const char *source = setting->text;
        setting->is_shader = true;
        free(original);
        draw->shaders_hash = hash_pair(draw->shaders_hash, (uintptr_t)source);
        draw->vertex_shader_hash = each->stage == GL_VERTEX_SHADER ? (uintptr_t)source : draw->vertex_shader_hash;
    }
}

static bool add_call(struct gatherer *gatherer, struct call_reader *reader, struct draw_facts *draw,
                     struct error *error)
{
    if (!call_reader_read(reader, draw->call, error))
        return false;
    const struct outline *outline = reader->outline;
    draw->text = keep(gatherer->pool, bytes_text(&reader->text));
    for (size_t i = outline->calls.items[draw->call].first_object; i < outline_objects_end(outline, draw->call); i++) {
        const struct entity *object = outline->objects.items[i];
        const char *label = entity_label(object, draw->call);
        if (label)
            bytes_printf(&gatherer->text, "%s%s \"%s\"", gatherer->text.size ? ", " : "",
                         gl_object_kind_name(object->kind), label);
    }
    draw->labels = keep_gathered(gatherer);
    return true;
}

static int by_key(const void *a, const void *b)
{
    const struct setting *first = a, *second = b;
    return ORDER((uintptr_t)first->key, (uintptr_t)second->key) ?: strcmp(first->same, second->same);
}

static bool gather_draw(struct gatherer *gatherer, struct state_view *view, struct call_reader *reader, uint64_t call,
                        struct error *error)
{
    struct capture_facts *facts = gatherer->facts;
    struct draw_facts *draw = array_add(&facts->draws);
    *draw = (struct draw_facts){.call = call, .first_setting = facts->settings.count};
    if (!state_view_move(view, call, error) || !add_call(gatherer, reader, draw, error))
        return false;
    add_state(gatherer, view);
    add_shaders(gatherer, view, draw);
    draw->setting_count = facts->settings.count - draw->first_setting;
    if (draw->setting_count)
        qsort(facts->settings.items + draw->first_setting, draw->setting_count, sizeof(struct setting), by_key);
    for (size_t i = draw->first_setting; i < facts->settings.count; i++)
        draw->state_hash = hash_pair(draw->state_hash, hash_pair((uintptr_t)facts->settings.items[i].key,
                                                                 (uintptr_t)facts->settings.items[i].same));
    struct target_picture target;
    if (!replay_seek_call(view->replay, call, error))
        return false;
    if (replay_read_target(view->replay, (struct buffer_choice){0, -1}, &target, &(struct error){0})) {
        draw->picture_hash =
            hash_pair(hash_bytes(target.pixels.data, pixels_size(&target.pixels)), target.pixels.width) | 1;
        pixels_finish(&target.pixels);
    }
    return true;
}

bool capture_facts_init(struct capture_facts *facts, struct inspector *inspector, struct map *pool, struct error *error)
{
    const struct capture_index *index = &inspector->capture->index;
    struct gatherer gatherer = {.facts = facts, .pool = pool};
    struct state_view view;
    *facts = (struct capture_facts){0};
    bool done = state_view_open(&view, inspector, error);
    struct call_reader reader = {.outline = view.outline};
    view.most_elements = ELEMENTS_COMPARED;
    for (size_t i = 0; done && i < index->draw_calls.count; i++)
        done = gather_draw(&gatherer, &view, &reader, index->draw_calls.items[i], error);
    call_reader_finish(&reader);
    state_view_finish(&view);
    bytes_finish(&gatherer.text);
    return done;
}

void capture_facts_finish(struct capture_facts *facts)
{
    array_finish(&facts->draws);
    array_finish(&facts->settings);
}
