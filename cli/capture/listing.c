/* `calls` and `draws`. They print each call as they read it, since a long capture has too many to hold at once. */

#include "cli/capture/printing.h"
#include "cli/core/asking.h"
#include "replay/questions/outline/listing.h"

struct printer {
    bool json, draws_only, has_several_contexts;
    uint64_t count;
    double frame, context;
};

static void print_caller(const cJSON *caller)
{
    const char *problem = json_optional_string(caller, "problem");
    if (caller)
        print_from(caller, "%43sfrom {text}%s%s\n", "", problem[0] ? "; the binary is " : "", problem);
}

static void print_item(cJSON *item, void *user)
{
    struct printer *printer = user;
    double frame = json_number(item, "frame"), context = json_number(item, "context");
    if (printer->json) {
        AUTO_FREE char *text = cJSON_PrintUnformatted(item);
        fprintf(json_output(), "%s%s", printer->count ? "," : "", text);
    } else if (printer->draws_only) {
        if (printer->count == 0)
            printf("%5s %6s %6s %s%8s %12s\n", "draw", "call", "frame", printer->has_several_contexts ? "context " : "",
                   "program", "framebuffer");
        print_from(item, "{draw:5.0f} {call:6.0f} {frame:6.0f} ");
        if (printer->has_several_contexts)
            print_from(item, "{context:7.0f} ");
        print_from(item, "{program:8.0f} {framebuffer:12.0f}  ");
        print_call_text(item, false);
        print_caller(json_at(item, "caller"));
    } else {
        if (printer->count == 0 || frame != printer->frame || context != printer->context)
            printf(printer->has_several_contexts ? "frame %.0f, context %.0f\n" : "frame %.0f\n", frame, context);
        print_call(item);
    }
    printer->count++;
    printer->frame = frame;
    printer->context = context;
    cJSON_Delete(item);
}

static bool check_setup(const struct arguments *arguments, struct error *error)
{
    static const char *const others[] = {"object", "range", "frame", "errors"};
    for (size_t i = 0; option(arguments, "setup") && i < LENGTH(others); i++)
        if (option(arguments, others[i]))
            return fail(error, "--%s is about the program's calls; with --setup, use --name or --search", others[i]);
    return true;
}

/* The list is streamed, so the outline is made first: damage must show before any of the answer does. */
static int stream(const struct arguments *arguments, const struct outline *outline, const struct call_filter *filter,
                  bool draws_only)
{
    struct error error;
    struct capture_file *capture = outline->capture;
    const char *key = draws_only ? "draws" : "calls";
    struct printer printer = {arguments->json, draws_only, capture->contexts.count > 1, 0, 0, 0};
    AUTO_JSON cJSON *answer = capture_answer(capture);
    print_caveats(answer);
    if (arguments->json)
        fprintf(json_output(), "{\"%s\":[", key);
    bool whole = option(arguments, "setup") ? capture_list_setup(capture, filter, print_item, &printer, &error)
                                            : capture_list_calls(outline, filter, print_item, &printer, &error);
    if (!whole)
        json_add_text(answer, "error", error.text);
    AUTO_FREE char *rest = cJSON_PrintUnformatted(answer);
    if (arguments->json)
        fprintf(json_output(), "],%s\n", rest + 1);
    else if (whole && printer.count == 0)
        printf("no %s\n", key);
    return whole ? EXIT_DONE : print_failure(false, &error);
}

static int list(const struct arguments *arguments)
{
    bool draws_only = strcmp(arguments->command->name, draws_command.name) == 0;
    struct error error;
    AUTO(question_input_close) struct question_input input = asking_input(arguments);
    AUTO(call_filter_finish) struct call_filter filter = {0};
    struct inspector *inspector = check_setup(arguments, &error) ? question_input_capture(&input, &error) : NULL;
    const struct outline *outline = inspector ? outline_get(inspector, &error) : NULL;
    bool ready = outline && call_filter_parse(&filter, outline, &arguments->options, &error);
    if (draws_only)
        call_filter_keep_draws(&filter);
    return ready ? stream(arguments, outline, &filter, draws_only) : print_failure(arguments->json, &error);
}

const struct command draws_command = {
    .name = "draws",
    .summary = "List a capture's draws",
    .operands = TAKES_FILE,
    .run = list,
    .options = {FILTER_OPTIONS},
};
const struct command calls_command = {
    .name = "calls",
    .summary = "List a capture's calls",
    .operands = TAKES_FILE,
    .run = list,
    .options = {FILTER_OPTIONS,
                {"setup", 0, NULL, "list the calls that recreate the objects and state from before the capture"}},
};
