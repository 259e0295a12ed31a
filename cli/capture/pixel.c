/* Prints the answer of `pixel`. */
#include <math.h>

#include "cli/capture/printing.h"

static void print_number(const cJSON *number, int digits)
{
    if (cJSON_IsString(number))
        printf("%s", number->valuestring);
    else
        printf("%.*g", number->valuedouble == floor(number->valuedouble) ? 10 : digits, number->valuedouble);
}

static void print_value(const cJSON *value)
{
    if (!cJSON_IsArray(value)) {
        print_number(value, 8);
        return;
    }
    json_for_each_in(channel, value) {
        printf(channel == value->child ? "(" : ", ");
        print_number(channel, 4);
    }
    printf(")");
}

static const char *spelled(const char *key)
{
    return strcmp(key, "color") == 0 ? "colour" : key;
}

/* `before` may be NULL. */
static void print_values(const cJSON *before, const cJSON *after)
{
    json_for_each_in(value, after) {
        const cJSON *earlier = json_at(before, value->string);
        printf("%s%s ", value == after->child ? "" : ", ", spelled(value->string));
        if (earlier && !cJSON_Compare(earlier, value, true)) {
            print_value(earlier);
            printf(" -> ");
        }
        print_value(value);
    }
    printf("\n");
}

static void print_entry(const cJSON *entry)
{
    bool passed = strcmp(json_string(entry, "result"), "passed") == 0;
    print_from(entry, "call {call}, {name}");
    print_if_present(entry, " [draw {draw}]");
    print_from(entry, ": %s{result}%s{conclusive! (inconclusive)}\n    ", passed ? "" : "stopped by ",
               passed && !json_length(entry, "changed") ? ", and changed nothing" : "");
    print_values(json_at(entry, "before"), json_at(entry, "after"));
    json_for_each_in(source, json_at(entry, "sources")) {
        const char *kind = cJSON_IsNumber(json_at(source, "draw")) ? "draw" : "call";
        print_from(source, "    reads {object} {name}, whose pixels you can follow with `pixel X Y` --%s %.0f\n", kind,
                   json_number(source, kind));
    }
}

static void print_pixel(const cJSON *answer)
{
    const cJSON *history = json_at(answer, "history");
    print_from(answer, "pixel {x}, {y} in frame {frame}: ");
    print_picture_line(answer);
    json_for_each_in(entry, history)
        print_entry(entry);
    printf(history->child ? "ends as " : "nothing in this frame covers it; it holds ");
    print_values(NULL, json_at(answer, "value"));
}

const struct command pixel_command = {.question = &pixel_question, .print = print_pixel};
