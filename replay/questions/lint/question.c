/* The `lint` question: a capture's mistakes and waste.
 *
 * The answer has `findings[]`, the gravest first, and perhaps `notes[]` on what was not looked at. A finding has:
 *   rule, severity   the severity is error, slow, waste, or tiling for what costs only a tiling GPU
 *   message, fix     where a message tells of one call, that is one of `calls`
 *   calls[], count   all the calls, and how many they are
 *   objects[]        {type, name, text, label}: the one that it is about, if any */
#include "common/json/json.h"
#include "replay/questions/lint/linter.h"

#define RULE_ROW(id, name, severity, check) {name, severity, check},
static const struct {
    const char *name, *severity;
    bool (*check)(struct linter *linter, struct error *error);
} rules[] = {RULES(RULE_ROW)};

static bool choose_word(struct linter *linter, const char *word, bool wanted, struct error *error)
{
    bool known = false;
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (strcasecmp(word, rules[rule].name) == 0 || strcasecmp(word, rules[rule].severity) == 0) {
            linter->wants[rule] = wanted;
            known = true;
        }
    }
    if (known)
        return true;
    AUTO_FREE struct bytes names = {0};
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        bytes_printf(&names, "%s, ", rules[rule].name);
    error_set(error, "there is no rule '%.80s'; use %sor a severity: error, slow, waste or tiling", word,
              bytes_text(&names));
    return false;
}

static bool choose(struct linter *linter, const struct options *options, const char *option, bool wanted,
                   struct error *error)
{
    if (!options_get(options, option))
        return true;
    AUTO_FREE char *list = text_copy(options_get(options, option));
    char *rest;
    const char *word = strtok_r(list, ", \t\r\n", &rest) ?: "";
    while (word && choose_word(linter, word, wanted, error))
        word = strtok_r(rest, ", \t\r\n", &rest);
    return !word || option_blame(option, error);
}

static bool run_checks(struct linter *linter, struct error *error)
{
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        bool is_due = linter->wants[rule];
        for (enum rule earlier = 0; earlier < rule; earlier++)
            is_due &= !linter->wants[earlier] || rules[earlier].check != rules[rule].check;
        if (is_due && !rules[rule].check(linter, error))
            return false;
    }
    return true;
}

static void describe(struct finding *finding, cJSON *item)
{
    array_sort(&finding->calls, compare_uint64);
    cJSON_AddStringToObject(item, "rule", rules[finding->rule].name);
    cJSON_AddStringToObject(item, "severity", rules[finding->rule].severity);
    json_add_text(item, "message", finding->message);
    json_add_text(item, "fix", finding->fix);
    json_add_count(item, "count", finding->calls.count);
    cJSON *calls = cJSON_AddArrayToObject(item, "calls"), *objects = cJSON_AddArrayToObject(item, "objects");
    array_for_each(call, &finding->calls)
        cJSON_AddItemToArray(calls, cJSON_CreateNumber((double)*call));
    if (finding->object)
        entity_describe(json_add_item(objects), finding->object,
                        entity_label(finding->object, finding->calls.items[0]));
}

static void linter_finish(struct linter *linter)
{
    array_for_each(finding, &linter->findings) {
        free((*finding)->message);
        array_finish(&(*finding)->calls);
        free(*finding);
    }
    array_finish(&linter->findings);
    map_finish(&linter->by_subject, NULL);
}

static bool ask(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    struct linter linter = {.inspector = inspector, .answer = answer};
    memset(linter.wants, !options_get(&asking->options, "only"), sizeof linter.wants);
    /* An empty list of findings must mean that something was checked. */
    if (inspector->capture->index.calls == 0)
        return fail(error, "%s holds no calls to check; capture again", inspector->capture->records.chunks.path);
    bool done = choose(&linter, &asking->options, "only", true, error) &&
                choose(&linter, &asking->options, "ignore", false, error) &&
                (linter.outline = outline_get(inspector, error)) && (linter.usage = usage_get(inspector, error)) &&
                run_checks(&linter, error);
    cJSON *findings = cJSON_AddArrayToObject(answer, "findings");
    for (enum rule rule = 0; done && rule < RULE_COUNT; rule++)
        array_for_each(finding, &linter.findings)
            if ((*finding)->rule == rule && linter.wants[rule])
                describe(*finding, json_add_item(findings));
    linter_finish(&linter);
    return done;
}

const struct question lint_question = {
    .name = "lint",
    .summary = "Find mistakes, stalls and waste, each with its calls and its fix",
    .ask = ask,
    .cost = QUESTION_WHOLE_FRAME,
    .options = {{"only", 0, "RULES", "only these rules or severities, such as error,redundant-state"},
                {"ignore", 0, "RULES", "skip these rules or severities, such as tiling"}},
};
