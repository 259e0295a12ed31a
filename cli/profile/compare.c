/* `compare` as text. */
#include "analysis/compare/compare.h"
#include "cli/core/output.h"
#include "cli/profile/printing.h"
#include "common/base/memory.h"

enum { CHANGES_SHOWN = 6, LINES_SHOWN = 12 };

static void print_frames(const cJSON *frames)
{
    static const char *const figures[] = {"mean", "median", "p95", "p99"};
    printf("\nFrame times in ms, with 95%% intervals:\n          %-28s%s\n", "before", "after");
    for (size_t i = 0; i < LENGTH(figures); i++) {
        printf("  %-6s", figures[i]);
        for (int side = BEFORE; side <= AFTER; side++) {
            const cJSON *figure = json_at(json_at(frames, side_names[side]), figures[i]);
            int width = printf("  %.2f (%.2f ", json_number(figure, "ms"), json_number(figure, "low_ms"));
            width += cJSON_IsNull(json_at(figure, "high_ms")) ? printf("or more)")
                                                              : printf("to %.2f)", json_number(figure, "high_ms"));
            printf("%*s", side == BEFORE && width < 28 ? 28 - width : 0, side == BEFORE ? "" : "\n");
        }
    }
}

static void print_runs(const cJSON *answer)
{
    if (json_at(answer, "frames"))
        print_frames(json_at(answer, "frames"));
    else
        printf("\nThe run takes %.0f ms before, and %.0f ms after.\n", json_number(answer, "before_ms"),
               json_number(answer, "after_ms"));
    printf("\nEach function's own ms a %s (* more than noise):\n     change    before     after\n",
           json_string(answer, "unit"));
    json_for_each(item, answer, "functions")
        printf("  %+9.2f %9.2f %9.2f %c %s\n", json_number(item, "change_ms"), json_number(item, "before_ms"),
               json_number(item, "after_ms"), json_bool(item, "changed") ? '*' : ' ', function_label(item));
    if (json_at(answer, "critical_path"))
        printf("\nOn the critical path, in ms a %s:\n            before             after\n",
               json_string(answer, "unit"));
    json_for_each_in(item, json_at(answer, "critical_path"))
        if (json_number(item, "before_pct") + json_number(item, "after_pct") >= 1)
            printf("  %9.2f %5.1f%%  %9.2f %5.1f%%  %s\n", json_number(item, "before_ms"),
                   json_number(item, "before_pct"), json_number(item, "after_ms"), json_number(item, "after_pct"),
                   thread_label(item));
    printf("\nVerdict: %s\n  %s\n", json_string(answer, "verdict"), printable(json_string(answer, "explanation")));
}

static void print_draw(const cJSON *draw)
{
    printf("%s%s%s\n", printable(json_string(draw, "text")), json_string(draw, "labels")[0] ? "  " : "",
           printable(json_string(draw, "labels")));
}

static void print_rest(const cJSON *list, double count, int shown, int indent)
{
    shown = shown < cJSON_GetArraySize(list) ? shown : cJSON_GetArraySize(list);
    if (count > shown)
        printf("%*sand %.0f more\n", indent, "", count - shown);
}

static void print_lone_draws(const cJSON *list, double count, const char *title)
{
    if (count > 0)
        printf("\n%s:\n", title);
    json_for_each_in(item, list) {
        printf("  draw %.0f  ", json_number(item, "draw"));
        print_draw(item);
    }
    print_rest(list, count, INT_MAX, 2);
}

static void print_changed_draws(const cJSON *answer)
{
    if (json_number(answer, "changed_count") > 0)
        printf("\nChanged:\n");
    json_for_each(item, answer, "changed") {
        int shown = 0;
        printf("  draw %.0f, now %.0f  ", json_number(json_at(item, "before"), "draw"),
               json_number(json_at(item, "after"), "draw"));
        print_draw(json_at(item, "after"));
        json_for_each(change, item, "changes") {
            if (shown++ >= CHANGES_SHOWN)
                break;
            printf("    %s: %s%s%s: ", json_string(change, "stage"), printable(json_string(change, "group")),
                   json_string(change, "group")[0] ? ", " : "", printable(json_string(change, "name")));
            printf("%.100s -> %.100s\n", printable(json_string(change, "before")),
                   printable(json_string(change, "after")));
        }
        print_rest(json_at(item, "changes"), json_length(item, "changes"), CHANGES_SHOWN, 4);
    }
    print_rest(json_at(answer, "changed"), json_number(answer, "changed_count"), INT_MAX, 2);
}

static void print_shaders(const cJSON *answer)
{
    json_for_each(item, answer, "shaders") {
        int shown = 0;
        printf("\nThe %s shader of draw %.0f:\n", json_string(item, "stage"), json_number(item, "after_draw"));
        json_for_each(line, item, "lines")
            if (shown++ < LINES_SHOWN)
                printf("  %c %4.0f  %s\n", json_string(line, "only")[0] == 'b' ? '-' : '+', json_number(line, "line"),
                       printable(json_string(line, "text")));
        print_rest(json_at(item, "lines"), shown, LINES_SHOWN, 2);
    }
    if (json_number(answer, "renamed_count") > 0)
        printf("\nTaken for the same object under another number:\n");
    json_for_each(item, answer, "renamed")
        printf("  %s, now %s\n", json_string(item, "before"), json_string(item, "after"));
    print_rest(json_at(answer, "renamed"), json_number(answer, "renamed_count"), INT_MAX, 2);
}

static void print_picture(const cJSON *picture)
{
    if (!json_bool(picture, "comparable"))
        printf("one is missing, or their sizes or formats differ\n");
    else if (json_number(picture, "differing") == 0)
        printf("the same\n");
    else
        printf("%.0f of %.0f pixels differ, by up to %.0f\n", json_number(picture, "differing"),
               json_number(picture, "of"), json_number(picture, "largest"));
}

static void print_captures(const cJSON *answer)
{
    const cJSON *first = json_at(answer, "first_difference");
    printf("\n%.0f draws match, of which %.0f changed; %.0f added, %.0f removed.\n", json_number(answer, "matched"),
           json_number(answer, "changed_count"), json_number(answer, "added_count"),
           json_number(answer, "removed_count"));
    print_lone_draws(json_at(answer, "added"), json_number(answer, "added_count"), "Added");
    print_lone_draws(json_at(answer, "removed"), json_number(answer, "removed_count"), "Removed");
    print_changed_draws(answer);
    print_shaders(answer);
    printf("\n");
    if (cJSON_IsObject(first)) {
        printf("The pictures first differ after draw %.0f, now %.0f: ", json_number(json_at(first, "before"), "draw"),
               json_number(json_at(first, "after"), "draw"));
        print_picture(json_at(answer, "first_picture"));
    }
    if (json_at(first, "follows_added") || json_at(first, "follows_removed"))
        printf("  The likely cause is the %s draw %.0f, which comes before it.\n",
               json_at(first, "follows_added") ? "added" : "removed",
               json_optional_number(first, "follows_added") + json_optional_number(first, "follows_removed"));
    printf("The final pictures: ");
    print_picture(json_at(answer, "final_picture"));
    if (json_at(answer, "difference_picture"))
        printf("%s shows where, in red.\n", printable(json_string(answer, "difference_picture")));
    printf("\nVerdict: %s\n", json_string(answer, "verdict"));
}

static bool is_of_runs(const cJSON *answer)
{
    return strcmp(json_string(answer, "kind"), "runs") == 0;
}

static void print_comparison(const cJSON *answer)
{
    for (int side = BEFORE; side <= AFTER; side++)
        printf("%-6s  %s: %s\n", side_names[side], printable(json_string(json_at(answer, side_names[side]), "path")),
               printable(json_string(json_at(answer, side_names[side]), "command")));
    (is_of_runs(answer) ? print_runs : print_captures)(answer);
    if (json_optional_bool(answer, "failed") && is_of_runs(answer))
        printf("  That is more than --fail-if-slower allows.\n");
}

const struct command compare_command = {
    .question = &compare_question,
    .operands = TAKES_TWO_FILES,
    .print = print_comparison,
    .usual_top = "10",
    .difference_option = "output",
    .options = {{"output", 'o', "FILE.png", "captures: write a picture of the differences"}, FORCE_OPTION},
};
