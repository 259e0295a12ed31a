#include "analysis/compare/compare.h"

#include "analysis/questions.h"
#include "common/format/chunk_reader.h"

enum { USUAL_TOP = 100, USUAL_NOISE_PCT = 15 };

const char *const side_names[2] = {"before", "after"};

void comparison_add_side(struct comparison *comparison, int side, cJSON *about, bool is_cut_off)
{
    AUTO_JSON cJSON *caveats = answer_caveats(about, "", INT_MAX);
    json_for_each_in(caveat, caveats)
        json_add_line(comparison->answer, "warnings", "in %s, %s", comparison->paths[side], caveat->valuestring);
    if (is_cut_off)
        error_set(&comparison->gap, "%s was cut off; record it again", comparison->paths[side]);
    json_add_text(about, "path", comparison->paths[side]);
    cJSON_AddItemToObject(comparison->answer, side_names[side], about);
}

static bool find_kind(const char *path, bool *is_run, struct error *error)
{
    AUTO(chunk_file_close) struct chunk_file file = {0};
    bool opened = chunk_file_open(&file, path, error);
    *is_run = opened && chunk_file_has(&file, CHUNK_PROFILE);
    return opened;
}

/* Profiles and captures each have options of their own. */
static bool check_kinds(const struct comparison *comparison, const struct options *options, bool *are_runs,
                        struct error *error)
{
    const char *const *paths = comparison->paths;
    bool after_is_run;
    if (!find_kind(paths[BEFORE], are_runs, error) || !find_kind(paths[AFTER], &after_is_run, error))
        return false;
    if (*are_runs != after_is_run)
        return fail(error, "%s is a profile and %s a capture, so they have nothing in common; give two of one kind",
                    paths[after_is_run], paths[!after_is_run]);
    if (*are_runs && (options_get(options, "output") || options_get(options, "fail-if-different")))
        return fail(error, "--output and --fail-if-different are for captures, and these are profiles");
    return *are_runs || !options_get(options, "fail-if-slower") ||
           fail(error, "--fail-if-slower needs two runs, and these are captures; record them with `glspy profile`");
}

static bool add_verdict(struct comparison *comparison, double limit_pct, struct error *error)
{
    static const char *const words[] = {"no difference", "different", "slower", "faster", "inconclusive"};
    struct asking *asking = comparison->asking;
    const char *path = options_get(&asking->options, "output");
    json_add_text(comparison->answer, "verdict", words[comparison->verdict]);
    if (path && !asking->media_type)
        json_add_line(comparison->answer, "warnings",
                      "%s is not written, since the pictures differ in size or format, or are missing", path);
    if (!options_get(&asking->options, "fail-if-slower") && !options_get(&asking->options, "fail-if-different"))
        return true;
    asking->check_failed = comparison->verdict == FOUND_DIFFERENT ||
                           (comparison->verdict == FOUND_SLOWER && comparison->change_pct > limit_pct);
    cJSON_AddBoolToObject(comparison->answer, "failed", asking->check_failed);
    if (!asking->check_failed && comparison->gap.text[0])
        return fail(error, "the comparison cannot pass, since %s", comparison->gap.text);
    return comparison->verdict != FOUND_INCONCLUSIVE ||
           fail(error, "--fail-if-slower cannot tell: %s", bytes_text(&comparison->explanation));
}

static cJSON *ask_compare(const struct question_input *input, struct asking *asking, struct error *error)
{
    const struct options *options = &asking->options;
    struct comparison comparison = {.paths = {input->paths[BEFORE], input->paths[AFTER]},
                                    .most = USUAL_TOP,
                                    .wants_tree = options_get(options, "tree"),
                                    .ignore_needs = input->ignore_needs,
                                    .asking = asking};
    double noise_pct = USUAL_NOISE_PCT, limit_pct = 0;
    bool are_runs;
    if (!options_count(options, "top", &comparison.most, error) ||
        !options_amount(options, "noise", "%", &noise_pct, error) ||
        !options_amount(options, "fail-if-slower", "%", &limit_pct, error) ||
        !check_kinds(&comparison, options, &are_runs, error))
        return NULL;
    comparison.noise = noise_pct / 100;
    comparison.answer = cJSON_CreateObject();
    json_add_text(comparison.answer, "kind", are_runs ? "runs" : "captures");
    cJSON_AddArrayToObject(comparison.answer, "warnings");
    bool done =
        (are_runs ? compare_runs : compare_captures)(&comparison, error) && add_verdict(&comparison, limit_pct, error);
    bytes_finish(&comparison.explanation);
    return done ? comparison.answer : json_discard(comparison.answer);
}

const struct question compare_question = {
    .name = "compare",
    .summary = "Say what differs between two profiles, or two captures",
    .ask_input = ask_compare,
    .cost = QUESTION_UNBOUNDED,
    .takes_two_files = true,
    .ignores_edits = true,
    .options =
        {
            {"top", 0, "N", "list this many functions or draws (the default: 10, or 100 in JSON)"},
            {"noise", 0, "PCT", "profiles: how much the machine's speed may vary between runs (the default: 15)"},
            {"tree", 0, NULL, "profiles: add the call tree with each branch's change, for a flame graph"},
            {"fail-if-slower", 0, "PCT", "profiles: exit with 1 if AFTER is slower by more than this, beyond noise"},
            {"fail-if-different", 0, NULL, "captures: exit with 1 if they differ"},
        },
};
