/* Prints the answer of `compare` as text. */
#include "analysis/compare/compare.h"
#include "cli/core/output.h"
#include "cli/profile/printing.h"

enum { CHANGES_SHOWN = 6, LINES_SHOWN = 12 };

static void print_frames(const cJSON *frames)
{
    static const char *const figures[] = {"mean", "median", "p95", "p99"};
    printf("\nFrame times in ms, with 95%% intervals:\n          %-28s%s\n", "before", "after");
    for (size_t i = 0; i < LENGTH(figures); i++) {
        printf("  %-6s", figures[i]);
        for (int side = BEFORE; side <= AFTER; side++) {
            const cJSON *figure = json_at(json_at(frames, side_names[side]), figures[i]);
            int width = print_from(figure, "  {ms:.2f} ({low_ms:.2f} ");
            width +=
                cJSON_IsNull(json_at(figure, "high_ms")) ? printf("or more)") : print_from(figure, "to {high_ms:.2f})");
            printf("%*s", side == BEFORE && width < 28 ? 28 - width : 0, side == BEFORE ? "" : "\n");
        }
    }
}

static void print_runs(const cJSON *answer)
{
    if (json_at(answer, "frames"))
        print_frames(json_at(answer, "frames"));
    else
        print_from(answer, "\nThe run takes {before_ms} ms before, and {after_ms} ms after.\n");
    print_from(answer, "\nEach function's self time, in ms a {unit} (* changed by more than noise):\n     change    "
                       "before     after\n");
    json_for_each(item, answer, "functions")
        print_from(item, "  {change_ms:+9.2f} {before_ms:9.2f} {after_ms:9.2f} {changed?*}{changed! } %s\n",
                   function_label(item));
    if (json_at(answer, "critical_path"))
        print_from(answer, "\nOn the critical path, in ms a {unit}:\n            before             after\n");
    json_for_each_in(item, json_at(answer, "critical_path"))
        if (json_number(item, "before_pct") + json_number(item, "after_pct") >= 1)
            print_from(item, "  {before_ms:9.2f} {before_pct:5.1f}%%  {after_ms:9.2f} {after_pct:5.1f}%%  %s\n",
                       thread_label(item));
    print_from(answer, "\nVerdict: {verdict}\n  {explanation}\n");
}

static void print_draw(const cJSON *draw)
{
    print_from(draw, "{text}%s{labels}\n", json_string(draw, "labels")[0] ? "  " : "");
}

static void print_rest(const cJSON *list, double count, int shown, int indent)
{
    shown = MIN(shown, cJSON_GetArraySize(list));
    if (count > shown)
        printf("%*sand %.0f more\n", indent, "", count - shown);
}

static void print_unmatched_draws(const cJSON *list, double count, const char *title)
{
    if (count > 0)
        printf("\n%s:\n", title);
    json_for_each_in(item, list) {
        print_from(item, "  draw {draw}  ");
        print_draw(item);
    }
    print_rest(list, count, INT_MAX, 2);
}

static void print_changed_draws(const cJSON *answer)
{
    if (json_number(answer, "changed_count") > 0)
        printf("\nChanged:\n");
    json_for_each(item, answer, "changed") {
        print_from(item, "  draw {before.draw}, now {after.draw}  ");
        print_draw(json_at(item, "after"));
        json_for_first(change, json_array(item, "changes"), CHANGES_SHOWN)
            print_from(change, "    {stage}: {group}%s{name}: {before:.100s} -> {after:.100s}\n",
                       json_string(change, "group")[0] ? ", " : "");
        print_rest(json_at(item, "changes"), json_length(item, "changes"), CHANGES_SHOWN, 4);
    }
    print_rest(json_at(answer, "changed"), json_number(answer, "changed_count"), INT_MAX, 2);
}

static void print_shaders(const cJSON *answer)
{
    json_for_each(item, answer, "shaders") {
        print_from(item, "\nThe {stage} shader of draw {after_draw}:\n");
        json_for_first(line, json_array(item, "lines"), LINES_SHOWN)
            print_from(line, "  %c {line:4.0f}  {text}\n",
                       strcmp(json_string(line, "only"), side_names[BEFORE]) == 0 ? '-' : '+');
        print_rest(json_at(item, "lines"), json_length(item, "lines"), LINES_SHOWN, 2);
    }
    print_list(answer, "renamed", "\nThese objects only have another name now:\n", "  {before}, now {after}\n");
    print_rest(json_at(answer, "renamed"), json_number(answer, "renamed_count"), INT_MAX, 2);
}

static void print_picture(const cJSON *picture)
{
    if (!json_bool(picture, "comparable"))
        printf("one is missing, or their sizes or formats differ\n");
    else if (json_number(picture, "differing") == 0)
        printf("the same\n");
    else
        print_from(picture, "{differing} of {of} pixels differ, by up to {largest}\n");
}

static void print_captures(const cJSON *answer)
{
    const cJSON *first = json_at(answer, "first_difference");
    print_from(
        answer,
        "\n{matched} draws match, of which {changed_count} changed; {added_count} added, {removed_count} removed.\n");
    print_unmatched_draws(json_at(answer, "added"), json_number(answer, "added_count"), "Added");
    print_unmatched_draws(json_at(answer, "removed"), json_number(answer, "removed_count"), "Removed");
    print_changed_draws(answer);
    print_shaders(answer);
    printf("\n");
    if (cJSON_IsObject(first)) {
        print_from(first, "The pictures first differ after draw {before.draw}, now {after.draw}: ");
        print_picture(json_at(answer, "first_picture"));
    }
    print_if_present(first, "  The likely cause is the added draw {follows_added}, which comes before it.\n");
    print_if_present(first, "  The likely cause is the removed draw {follows_removed}, which comes before it.\n");
    printf("The final pictures: ");
    print_picture(json_at(answer, "final_picture"));
    print_if_present(answer, "{difference_picture} shows the differing pixels in red.\n");
    print_from(answer, "\nVerdict: {verdict}\n");
}

static bool is_of_runs(const cJSON *answer)
{
    return strcmp(json_string(answer, "kind"), "runs") == 0;
}

static void print_comparison(const cJSON *answer)
{
    print_from(answer, "before  {before.path}: {before.command}\nafter   {after.path}: {after.command}\n");
    (is_of_runs(answer) ? print_runs : print_captures)(answer);
    if (json_optional_bool(answer, "failed") && is_of_runs(answer))
        printf("  That is more than --fail-if-slower allows.\n");
}

const struct command compare_command = {
    .question = &compare_question,
    .print = print_comparison,
    .usual_top = "10",
    .difference_option = "output",
    .options = {{"output", 'o', "FILE.png", "captures: write a picture of the differences"}, DRIVER_OPTIONS},
};
