/* Prints the answer of `time`. */
#include <math.h>

#include "cli/core/output.h"

enum { MOST_CALLS_SHOWN = 15, MOST_GROUPS_SHOWN = 8, MOST_PASSES_SHOWN = 24 };

struct row {
    const cJSON *item;
    size_t order;
};

typedef ARRAY(struct row) row_list;

/* With edits, what was costly before matters as much. */
static double weight(const cJSON *item)
{
    return fmax(json_number(item, "gpu_ms"), json_optional_number(item, "before_ms"));
}

static int heaviest_first(const void *a, const void *b)
{
    const struct row *x = a, *y = b;
    double difference = weight(y->item) - weight(x->item);
    return difference != 0 ? (difference > 0 ? 1 : -1) : x->order > y->order ? 1 : -1;
}

static void add_rows(row_list *rows, const cJSON *list)
{
    json_for_each_in(item, list) {
        struct row row = {item, rows->count};
        *array_add(rows) = row;
    }
}

static void print_call_name(const cJSON *item)
{
    const char *kind = json_at(item, "draw") ? "draw" : "call";
    const char *target = json_at(item, "surface") ? "surface" : "framebuffer";
    printf("%s %.0f, %s", kind, json_number(item, kind), json_string(item, "name"));
    if (json_at(item, "program"))
        printf(", program %.0f", json_number(item, "program"));
    if (json_at(item, "program_label"))
        printf(" \"%s\"", printable(json_string(item, "program_label")));
    if (json_at(item, target))
        printf(", to %s %.0f", target, json_number(item, target));
    if (json_at(item, "framebuffer_label"))
        printf(" \"%s\"", printable(json_string(item, "framebuffer_label")));
    printf("%s\n", json_at(item, "skipped") ? ", skipped" : "");
}

static void print_row(const cJSON *item)
{
    if (json_at(item, "before_ms"))
        printf("%9.3f ", json_number(item, "before_ms"));
    printf("%9.3f %8.3f %5.1f%%  ", json_number(item, "gpu_ms"), json_number(item, "spread_ms"),
           json_number(item, "pct"));
    if (json_at(item, "call")) {
        print_call_name(item);
        return;
    }
    if (json_at(item, "pass"))
        printf("pass %.0f, ", json_number(item, "pass"));
    double draws = json_number(item, "draws");
    printf("%s: %.0f draw%s", printable(json_string(item, "name")), draws, plural(draws));
    if (json_at(item, "together_ms"))
        printf(", %.3f ms in one piece", json_number(item, "together_ms"));
    printf("\n");
}

/* A list that is too long is sorted, and cut. */
static void print_table(const char *title, const cJSON *list, const cJSON *more, size_t most, bool sorted)
{
    row_list rows = {0};
    add_rows(&rows, list);
    add_rows(&rows, more);
    if (!rows.count)
        return;
    if (sorted || rows.count > most)
        qsort(rows.items, rows.count, sizeof *rows.items, heaviest_first);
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
    array_finish(&rows);
}

static void print_change(const cJSON *total)
{
    double now = json_number(total, "gpu_ms"), before = json_number(total, "before_ms");
    printf("Without the edits: %.3f ms (spread %.3f). ", before, json_number(total, "before_spread_ms"));
    if (!json_bool(total, "differs"))
        printf("The difference is inconclusive: it is within what these timings vary by.\n");
    else
        printf("They %s %.3f ms.\n", now < before ? "save" : "add", fabs(now - before));
}

static void print_time(const cJSON *answer)
{
    const cJSON *total = json_at(answer, "total");
    if (!total->child) {
        printf("nothing there gives the GPU work\n");
        return;
    }
    double draws = json_number(total, "draws"), runs = json_number(answer, "runs");
    printf("%.3f ms (spread %.3f) for %.0f draw%s on %s\n", json_number(total, "gpu_ms"),
           json_number(total, "spread_ms"), draws, plural(draws), printable(json_string(answer, "renderer")));
    if (json_at(total, "before_ms"))
        print_change(total);
    printf("With each pass in one piece, and the CPU's time for its calls: %.3f ms", json_number(total, "together_ms"));
    if (json_at(total, "before_together_ms"))
        printf(", and %.3f ms without the edits", json_number(total, "before_together_ms"));
    printf(".\nMethod: %s.\n%s after %.0f run%s%s.\n", json_string(answer, "method_description"),
           json_bool(answer, "steady") ? "Steady" : "Not steady", runs, plural(runs),
           json_bool(answer, "steady") ? "" : ", so approximate; allow more --seconds");
    print_table("costliest calls", json_at(answer, "draws"), json_at(answer, "others"), MOST_CALLS_SHOWN, true);
    if (json_length(answer, "draws") + json_length(answer, "others") == 1)
        return;
    print_table("by pass", json_at(answer, "passes"), NULL, MOST_PASSES_SHOWN, false);
    print_table("by program", json_at(answer, "programs"), NULL, MOST_GROUPS_SHOWN, true);
    print_table("by target", json_at(answer, "targets"), NULL, MOST_GROUPS_SHOWN, true);
    print_table("by state", json_at(answer, "states"), NULL, MOST_GROUPS_SHOWN, true);
}

const struct command time_command = {.question = &time_question, .print = print_time};
