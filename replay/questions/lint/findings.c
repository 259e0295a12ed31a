#include <stdarg.h>
#include <stdio.h>

#include "common/format/file.h"
#include "replay/questions/lint/linter.h"

struct finding *lint_report(struct linter *linter, enum rule rule, const struct entity *object, uint64_t variant,
                            uint64_t call)
{
    const uint64_t subject[] = {rule, (uintptr_t)object, variant};
    uint64_t key = hash_bytes(subject, sizeof subject);
    struct finding *finding = map_get(&linter->by_subject, key);
    if (!finding) {
        finding = *array_add(&linter->findings) = NEW(struct finding);
        *finding = (struct finding){.rule = rule, .object = object};
        map_put(&linter->by_subject, key, finding);
    }
    if (!finding->calls.count || finding->calls.items[finding->calls.count - 1] != call)
        *array_add(&finding->calls) = call;
    return finding;
}

void finding_explain(struct finding *finding, const char *fix, const char *format, ...)
{
    if (finding->message)
        return;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&finding->message, format, arguments) < 0)
        abort();
    va_end(arguments);
    finding->fix = fix;
}

const struct entity *lint_object(const struct linter *linter, const struct use *use)
{
    const struct entity *object = linter->usage->objects.items[use->object].entity;
    return object && object->name ? object : NULL;
}

const char *lint_text(struct linter *linter, const struct entity *object, uint64_t call)
{
    linter->name.size = 0;
    entity_text(&linter->name, object, entity_label(object, call));
    return bytes_text(&linter->name);
}

const char *lint_use_text(struct linter *linter, const struct use *use)
{
    linter->name.size = 0;
    use_object_text(&linter->name, linter->usage, use);
    return bytes_text(&linter->name);
}

struct place_text event_text(const struct usage_event *event)
{
    struct place_text place;
    snprintf(place.text, sizeof place.text, "%s %" PRIu64, event->draw >= 0 ? "draw" : "call",
             event->draw >= 0 ? (uint64_t)event->draw : event->call);
    return place;
}
