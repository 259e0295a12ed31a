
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

void finding_take_message(struct finding *finding, const char *fix, char *message)
{
    if (finding->message) {
        free(message);
        return;
    }
    finding->message = message;
    finding->fix = fix;
}

const struct entity *lint_object(const struct use *use)
{
    return use->object->entity && use->object->entity->name ? use->object->entity : NULL;
}
