#include "replay/model/naming.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/json/json.h"

#define SEPARATORS " :=_-#\t"

enum { MOST_CHOICES = 8 };

/* Returns what follows the kind's name, which may be in the plural, or NULL if the text does not start with that. */
static const char *after_kind(const char *text, enum gl_object_kind kind)
{
    for (const char *expected = kind ? gl_object_kind_name(kind) : ""; *expected; expected++) {
        text += strspn(text, SEPARATORS);
        if (*expected != ' ' && tolower((unsigned char)*text++) != *expected)
            return NULL;
    }
    text += kind && tolower((unsigned char)*text) == 's';
    return text + strspn(text, kind ? SEPARATORS : " #\t");
}

/* Cuts the text at the sign, and returns what followed it, or NULL. */
static char *cut_at(char *text, char sign)
{
    char *found = text ? strchr(text, sign) : NULL;
    if (found)
        *found++ = '\0';
    return found;
}

static bool parse_numbers(char *text, struct entity_selector *selector)
{
    char *generations = cut_at(text, '#'), *owner = cut_at(text, '@'), *index = cut_at(owner, '.');
    uint64_t owner_number = 0, index_number = 0;
    struct error unused;
    bool parsed = parse_range(text, "names", &selector->names, &unused) &&
                  (selector->kind || selector->names.first == selector->names.last) &&
                  (!owner || (parse_count(owner, &owner_number, &unused) && owner_number <= UINT32_MAX)) &&
                  (!index || (parse_count(index, &index_number, &unused) && index_number <= INT32_MAX)) &&
                  parse_range(generations ?: "all", "objects", &selector->generations, &unused);
    selector->has_owner = owner;
    selector->has_generations = generations;
    selector->owner = owner_number;
    selector->default_index = index ? (int)index_number : -1;
    return parsed;
}

bool entity_selector_parse(const char *text, struct entity_selector *selector)
{
    bool parsed = false;
    for (enum gl_object_kind kind = OBJECT_NONE; kind < OBJECT_KIND_COUNT && !parsed; kind++) {
        const char *rest = after_kind(text, kind);
        AUTO_FREE char *numbers = text_copy(rest ?: "");
        *selector = (struct entity_selector){.kind = kind};
        parsed = parse_numbers(numbers, selector);
    }
    return parsed;
}

bool entity_selector_matches(const struct entity_selector *selector, const struct entity *entity)
{
    return (!selector->kind || selector->kind == entity->kind) && range_holds(selector->names, entity->name) &&
           (!selector->has_owner || selector->owner == entity->owner) &&
           range_holds(selector->generations, entity->generation ?: 1) &&
           (selector->default_index < 0 ||
            (entity->default_target && selector->default_index == texture_target_index(entity->default_target)));
}

void entity_selector_suffix(struct bytes *out, const struct entity_selector *selector)
{
    struct range generations = selector->generations;
    if (selector->has_owner)
        bytes_printf(out, "@%u", selector->owner);
    if (selector->has_generations && generations.last == UINT64_MAX)
        bytes_printf(out, "#all");
    else if (selector->has_generations)
        bytes_printf(out, generations.first == generations.last ? "#%" PRIu64 : "#%" PRIu64 "-%" PRIu64,
                     generations.first, generations.last);
}

static int compare_entities(const void *a, const void *b)
{
    const struct entity *one = *(const struct entity *const *)a, *other = *(const struct entity *const *)b;
    return ORDER(one->kind, other->kind) ?: ORDER(one->name, other->name) ?: ORDER(one->owner, other->owner) ?: ORDER(one->generation, other->generation);
}

bool entities_check_distinct(entity_list *selected, bool by_generation, const char *text, struct error *error)
{
    const struct entity **items = selected->items;
    array_sort(selected, compare_entities);
    for (size_t first = 0, end = 0; first < selected->count; first = end) {
        while (end < selected->count && items[end]->kind == items[first]->kind &&
               items[end]->name == items[first]->name)
            end++;
        if (by_generation ? end - first > 1 : items[first]->owner != items[end - 1]->owner)
            return entities_refuse(items + first, end - first, text, error);
    }
    return true;
}

bool entities_refuse(const struct entity *const *entities, size_t count, const char *text, struct error *error)
{
    AUTO_FREE struct bytes choices = {0};
    bool is_reused = false;
    for (size_t i = 0; i < count && i < MOST_CHOICES; i++) {
        bytes_printf(&choices, "%s%s", i ? ", " : "", entity_id(entities[i]));
        is_reused |= i && entity_key(entities[i]) == entity_key(entities[i - 1]);
    }
    error_set(error, "'%.200s' fits %zu objects; choose one of %s%s%s", text, count, bytes_text(&choices),
              count > MOST_CHOICES ? " and so on" : "",
              is_reused ? ". The name was deleted and used again; #all means every object that had it" : "");
    return false;
}

const char *entity_id_in(struct short_text *room, const struct entity *entity)
{
    return short_text_format(room, "%s:%u%s%s%s", gl_object_kind_name(entity->kind), entity->name,
                             entity->needs_owner || entity->default_target ? SHORT_TEXT("@%u", entity->owner) : "",
                             entity->default_target ? SHORT_TEXT(".%d", texture_target_index(entity->default_target))
                                                    : "",
                             entity->generation ? SHORT_TEXT("#%u", entity->generation) : "");
}

const char *entity_text_in(struct short_text *room, const struct entity *entity, const char *label)
{
    const char *kind = gl_object_kind_name(entity->kind);
    struct bytes text = {0};
    if (!entity->name || name_is_stand_in(entity->name))
        bytes_printf(&text, entity->name ? "a deleted %s" : "the default %s", kind);
    else
        bytes_printf(&text, entity->needs_owner ? "%s %u@%u" : "%s %u", kind, entity->name, entity->owner);
    if (label) {
        bytes_printf(&text, " ");
        string_text(&text, label, strlen(label));
    }
    short_text_format(room, "%s", bytes_text(&text));
    bytes_finish(&text);
    return room->text;
}

void entity_describe(cJSON *item, const struct entity *entity, const char *label)
{
    json_add_text(item, "id", entity_id(entity));
    cJSON_AddStringToObject(item, "type", gl_object_kind_name(entity->kind));
    json_add_count(item, "name", entity->name);
    json_add_text(item, "text", entity_text(entity, label));
    if (label)
        json_add_text(item, "label", label);
    if (name_is_stand_in(entity->name))
        cJSON_AddTrueToObject(item, "deleted");
}

void json_add_call(cJSON *item, const struct capture_file *capture, uint64_t call)
{
    if (call_is_draw(capture, call))
        json_add_count(item, "draw", draws_before_call(capture, call));
    json_add_count(item, "call", call);
}

const char *const buffer_names[] = {"color",   "depth",   "stencil", "color0",  "color1", "color2", "color3",
                                    "color4",  "color5",  "color6",  "color7",  "color8", "color9", "color10",
                                    "color11", "color12", "color13", "color14", "color15"};

const char *attachment_name(GLenum point)
{
    int color = ASPECT_COUNT + (point - GL_COLOR_ATTACHMENT0) % MAX_COLOR_ATTACHMENTS;
    return point == GL_DEPTH_ATTACHMENT ? "depth" : point == GL_STENCIL_ATTACHMENT ? "stencil" : buffer_names[color];
}
