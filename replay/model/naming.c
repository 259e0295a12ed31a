#include "replay/model/naming.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/json/json.h"
#include "replay/file/call_text.h"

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
        char *numbers = text_copy(rest ?: "");
        *selector = (struct entity_selector){.kind = kind};
        parsed = parse_numbers(numbers, selector);
        free(numbers);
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
    const int64_t differences[] = {(int64_t)one->kind - other->kind, (int64_t)one->name - other->name,
                                   (int64_t)one->owner - other->owner, (int64_t)one->generation - other->generation};
    for (size_t i = 0; i < LENGTH(differences); i++)
        if (differences[i])
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

bool entities_check_distinct(entity_list *selected, bool by_generation, const char *text, struct error *error)
{
    const struct entity **items = selected->items;
    if (selected->count)
        qsort(items, selected->count, sizeof(const struct entity *), compare_entities);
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
    struct bytes choices = {0};
    bool is_reused = false;
    for (size_t i = 0; i < count && i < MOST_CHOICES; i++) {
        bytes_printf(&choices, i ? ", " : "");
        entity_id(&choices, entities[i]);
        is_reused |= i && entity_key(entities[i]) == entity_key(entities[i - 1]);
    }
    error_set(error, "'%.200s' fits %zu objects; choose one of %s%s%s", text, count, bytes_text(&choices),
              count > MOST_CHOICES ? " and so on" : "",
              is_reused ? ". The name was deleted and used again; #all means every object that had it" : "");
    bytes_finish(&choices);
    return false;
}

static void add_number(struct bytes *out, const struct entity *entity)
{
    bytes_printf(out, "%u", entity->name);
    if (entity->needs_owner || entity->default_target)
        bytes_printf(out, "@%u", entity->owner);
}

void entity_id(struct bytes *out, const struct entity *entity)
{
    bytes_printf(out, "%s:", gl_object_kind_name(entity->kind));
    add_number(out, entity);
    if (entity->default_target)
        bytes_printf(out, ".%d", texture_target_index(entity->default_target));
    if (entity->generation)
        bytes_printf(out, "#%u", entity->generation);
}

void entity_add_id(cJSON *item, const struct entity *entity)
{
    struct bytes id = {0};
    entity_id(&id, entity);
    cJSON_AddStringToObject(item, "id", bytes_text(&id));
    bytes_finish(&id);
}

void entity_text(struct bytes *out, const struct entity *entity, const char *label)
{
    bool has_name = entity->name && !name_is_stand_in(entity->name);
    bytes_printf(out,
                 has_name       ? "%s "
                 : entity->name ? "a deleted %s"
                                : "the default %s",
                 gl_object_kind_name(entity->kind));
    if (has_name)
        add_number(out, entity);
    if (label) {
        bytes_printf(out, " ");
        string_text(out, label, strlen(label));
    }
}

void entity_describe(cJSON *item, const struct entity *entity, const char *label)
{
    struct bytes text = {0};
    entity_add_id(item, entity);
    cJSON_AddStringToObject(item, "type", gl_object_kind_name(entity->kind));
    json_add_count(item, "name", entity->name);
    entity_text(&text, entity, label);
    json_add_text(item, "text", bytes_text(&text));
    if (label)
        json_add_text(item, "label", label);
    if (name_is_stand_in(entity->name))
        cJSON_AddTrueToObject(item, "deleted");
    bytes_finish(&text);
}
