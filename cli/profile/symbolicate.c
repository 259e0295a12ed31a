/* `symbolicate`: adds symbols to a recorded profile. */
#include "profiler/symbols/symbolicate.h"

#include "cli/core/output.h"
#include "cli/profile/printing.h"

static void print_symbolication(const cJSON *answer)
{
    json_for_each(item, answer, "improved")
        print_from(item, "{module} now has %s\n",
                   strcmp(json_string(item, "symbols"), "lines") == 0 ? "functions and lines" : "function names");
    if (!json_at(answer, "improved")->child)
        printf("Those files gave no new symbols for this profile.\n");
    print_from(answer, "Wrote {path}\n");
    json_for_each(item, answer, "remembered")
        print_from(answer, "Later runs will also look for symbols in %s; that is noted in {remembered_in}.\n",
                   printable(item->valuestring));
    print_missing_symbols(answer);
}

static int add_symbols(const struct arguments *arguments)
{
    struct error error;
    return print_answer(arguments, symbolicate(arguments->file, &arguments->options, &error), print_symbolication,
                        &error);
}

const struct command symbolicate_command = {
    .name = "symbolicate",
    .summary = "Add symbols to a recorded profile, and remember where they are",
    .operands = TAKES_FILE,
    .run = add_symbols,
    .options = {SYMBOLICATE_OPTIONS},
};
