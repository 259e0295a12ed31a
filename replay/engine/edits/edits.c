#include "replay/engine/edits/edits.h"

#include <inttypes.h>

#include "common/json/json.h"

static void add_description(cJSON *item, const struct edit *edit)
{
    AUTO_FREE struct bytes text = {0};
    if (edit->kind == EDIT_SKIP)
        bytes_printf(&text, "skip %s", edit->scope.words);
    else if (edit->kind == EDIT_SHADER)
        bytes_printf(&text, "the %s shader of %s is %s", edit->subject, edit->scope.words, edit->value ?: "edited");
    else
        bytes_printf(&text, "%s = %s in %s", edit->subject, edit->value, edit->scope.words);
    bytes_printf(&text, " (%" PRIu64 " call%s)", edit->reached, edit->reached == 1 ? "" : "s");
    if (edit->note)
        bytes_printf(&text, "; %s", edit->note);
    json_add_text(item, "description", bytes_text(&text));
}

cJSON *edits_describe(const struct edit_list *list)
{
    cJSON *items = cJSON_CreateArray();
    for (size_t i = 0; list && i < list->edits.count; i++) {
        const struct edit *edit = list->edits.items[i];
        cJSON *item = json_add_item(items);
        json_add_count(item, "id", edit->id);
        json_add_text(item, "kind", edit_kind_names[edit->kind]);
        json_add_text(item, "subject", edit->subject);
        json_add_text(item, "value", edit->value);
        json_add_text(item, "for", edit->scope.words);
        json_add_count(item, "reached", edit->reached);
        if (edit->note)
            json_add_text(item, "note", edit->note);
        add_description(item, edit);
    }
    return items;
}

void edit_list_destroy(struct edit_list *list)
{
    if (!list)
        return;
    array_for_each(edit, &list->edits)
        edit_destroy(*edit);
    array_finish(&list->edits);
    cJSON_Delete(list->build_log);
    free(list);
}
