/* Prints the answer of `time`. */
#include <math.h>

#include "cli/core/output.h"

enum { MOST_CALLS_SHOWN = 15, MOST_GROUPS_SHOWN = 8, MOST_PASSES_SHOWN = 24 };

/* With edits, a call that was costly without them is listed too. */
static double weight(const cJSON *item)
{
    return fmax(json_number(item, "gpu_ms"), json_optional_number(item, "before_ms"));
}

static void print_call_name(const cJSON *item)
{
    print_from(item, json_at(item, "draw") ? "draw {draw}, {name}" : "call {call}, {name}");
    print_if_present(item, ", program {program}");
    print_if_present(item, " \"{program_label}\"");
    print_if_present(item, ", to surface {surface}");
    if (!json_at(item, "surface"))
        print_if_present(item, ", to framebuffer {framebuffer}");
    print_if_present(item, " \"{framebuffer_label}\"");
    printf("%s\n", json_at(item, "skipped") ? ", skipped" : "");
}

static void print_row(const cJSON *item)
{
    print_if_present(item, "{before_ms:9.3f} ");
    print_from(item, "{gpu_ms:9.3f} {spread_ms:8.3f} {pct:5.1f}%%  ");
    if (json_at(item, "call")) {
        print_call_name(item);
        return;
    }
    print_if_present(item, "pass {pass}, ");
    print_from(item, "{name}: {draws#draw}");
    print_if_present(item, ", {together_ms:.3f} ms when timed as a whole");
    printf("\n");
}

/* A list that is too long is sorted, and cut. */
static void print_table(const char *title, const cJSON *list, const cJSON *more, size_t most, bool sorted)
{
    AUTO_FREE json_rows rows = {0};
    json_rows_add(&rows, list, weight);
    json_rows_add(&rows, more, weight);
    if (!rows.count)
        return;
    if (sorted || rows.count > most)
        json_rows_sort(&rows);
    printf("\n%s       ms   spread  share  %s\n", json_at(rows.items->item, "before_ms") ? "   before " : "", title);
    double rest_ms = 0;
    for (size_t i = 0; i < rows.count; i++) {
        if (i < most)
            print_row(rows.items[i].item);
        else
            rest_ms += json_number(rows.items[i].item, "gpu_ms");
    }
    if (rows.count > most)
        printf("%*.3f %15s  %zu more; --json has them all\n", json_at(rows.items->item, "before_ms") ? 19 : 9, rest_ms,
               "", rows.count - most);
}

static void print_change(const cJSON *total)
{
    double now = json_number(total, "gpu_ms"), before = json_number(total, "before_ms");
    print_from(total, "Without the edits: {before_ms:.3f} ms (spread {before_spread_ms:.3f}). ");
    if (!json_bool(total, "differs"))
        printf("The difference is inconclusive: it is within what these timings vary by.\n");
    else
        printf("They %s %.3f ms.\n", now < before ? "save" : "add", fabs(now - before));
}

static void print_time(const cJSON *answer)
{
    const cJSON *total = json_at(answer, "total");
    if (!total->child) {
        printf("none of these calls gives the GPU any work\n");
        return;
    }
    print_from(answer, "{total.gpu_ms:.3f} ms (spread {total.spread_ms:.3f}) for {total.draws#draw} on {renderer}\n");
    if (json_at(total, "before_ms"))
        print_change(total);
    print_from(total, "With each pass timed as a whole, including the CPU time of its calls: {together_ms:.3f} ms");
    print_if_present(total, ", and {before_together_ms:.3f} ms without the edits");
    print_from(answer, ".\nMethod: {method_description}.\n{steady?Steady}{steady!Not steady} after {runs#run}"
                       "{steady!, so approximate; allow more --seconds}.\n");
    print_table("costliest calls", json_at(answer, "draws"), json_at(answer, "others"), MOST_CALLS_SHOWN, true);
    if (json_length(answer, "draws") + json_length(answer, "others") == 1)
        return;
    print_table("by pass", json_at(answer, "passes"), NULL, MOST_PASSES_SHOWN, false);
    print_table("by program", json_at(answer, "programs"), NULL, MOST_GROUPS_SHOWN, true);
    print_table("by target", json_at(answer, "targets"), NULL, MOST_GROUPS_SHOWN, true);
    print_table("by state", json_at(answer, "states"), NULL, MOST_GROUPS_SHOWN, true);
}

const struct command time_command = {.question = &time_question, .print = print_time};
