/* `stack`: where the program made a call from.
 *
 * draw (if it is one), call, truncated, notes[] (why some frames are not named)
 * frames[], the innermost first: function, file, line (each null if not known), inlined, module, address, text */
#include "replay/questions/stack/stacks.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "common/json/json.h"
#include "replay/file/call_text.h"
#include "replay/questions/place.h"
#include "replay/questions/question.h"

static const struct stack_facts *stack_of(const struct capture_file *capture, uint64_t call)
{
    size_t count = array_count_up_to(&capture->index.origins, call, call);
    const struct call_origin *origin = count ? &capture->index.origins.items[count - 1] : NULL;
    bool has_stack = origin && origin->call == call && origin->stack - 1 < capture->stacks.count;
    return has_stack ? &capture->stacks.items[origin->stack - 1] : NULL;
}

static void add_known(cJSON *item, const char *key, const char *text)
{
    cJSON_AddItemToObject(item, key, text ? json_text(text) : cJSON_CreateNull());
}

static cJSON *describe_frame(const struct source_frame *frame, const char *module, uint64_t address)
{
    cJSON *item = cJSON_CreateObject();
    const char *hex = SHORT_TEXT("0x%" PRIx64, address);
    add_known(item, "function", frame->function);
    add_known(item, "file", frame->file);
    json_add_index(item, "line", frame->line ?: -1);
    cJSON_AddBoolToObject(item, "inlined", frame->inlined);
    add_known(item, "module", module);
    json_add_text(item, "address", hex);

    AUTO_FREE struct bytes text = {0};
    if (frame->function)
        bytes_printf(&text, "%s at ", frame->function);
    if (frame->file)
        bytes_printf(&text, frame->line ? "%s:%d" : "%s", basename(frame->file), frame->line);
    else
        bytes_printf(&text, "%s%s%s", module ? basename(module) : "", module ? "+" : "", hex);
    json_add_text(item, "text", bytes_text(&text));
    return item;
}

/* Adds the frames at one return address. `opened` has a place for each module's symbols. */
static void add_frames(cJSON *list, const struct capture_file *capture, const struct return_address *at,
                       struct map *opened, const char *const *places)
{
    if (at->module - 1 >= capture->modules.count) {
        cJSON_AddItemToArray(list, describe_frame(&(struct source_frame){0}, NULL, at->address));
        return;
    }
    const struct module_identity *module = &capture->modules.items[at->module - 1];
    if (!map_get(opened, at->module))
        map_put(opened, at->module, module_symbols_open(module, places));
    struct source_frames frames = module_symbols_find(map_get(opened, at->module), at->address - 1);
    for (size_t i = 0; i < frames.count; i++)
        cJSON_AddItemToArray(list, describe_frame(&frames.items[i], module->path, at->address));
}

void stack_add_caller(struct capture_file *capture, uint64_t call, cJSON *item)
{
    const struct stack_facts *stack = stack_of(capture, call);
    if (!stack || !stack->frames.count)
        return;
    cJSON *frames = cJSON_CreateArray();
    add_frames(frames, capture, stack->frames.items, &capture->symbols, NULL);
    cJSON *caller = cJSON_DetachItemFromArray(frames, 0);
    const struct module_symbols *symbols = map_get(&capture->symbols, stack->frames.items[0].module);
    enum module_state state = symbols ? module_symbols_state(symbols) : MODULE_HAS_NAMES;
    if (state >= MODULE_CHANGED)
        json_add_text(caller, "problem", state == MODULE_CHANGED ? "changed" : "missing");
    cJSON_AddItemToObject(item, "caller", caller);
    cJSON_Delete(frames);
}

static void add_notes(cJSON *notes, const struct capture_file *capture, const struct stack_facts *stack,
                      const struct map *opened)
{
    static const char *const troubles[] = {
        [MODULE_HAS_NAMES] = "has no debug information, so no lines; build it with -g, or give its debug file",
        [MODULE_CHANGED] = "has changed since the capture, so its frames are not named; give that build",
        [MODULE_MISSING] = "is missing, so its frames are not named; give a copy",
    };
    struct map said = {0};
    array_for_each(at, &stack->frames) {
        const struct module_symbols *symbols = map_get(opened, at->module);
        const char *trouble = symbols ? troubles[module_symbols_state(symbols)] : NULL;
        if (trouble && !map_put(&said, at->module, notes))
            json_append_line(notes, "%s %s with --symbols", capture->modules.items[at->module - 1].path, trouble);
    }
    map_finish(&said, NULL);
}

static bool ask_stack(struct inspector *inspector, struct asking *asking, cJSON *answer, struct error *error)
{
    struct capture_file *capture = inspector->capture;
    const char *places[MAX_REPEATS + 2] = {0};
    for (int n = 0; n <= MAX_REPEATS && (places[n] = options_nth(&asking->options, "symbols", n)); n++)
        if (access(places[n], R_OK) != 0)
            return fail(error, "--symbols: cannot read %s: %s; give a binary or a folder", places[n], strerror(errno));
    uint64_t call;
    if (!capture->stacks.count)
        return fail(error, "the capture holds no call stacks; capture again with --stacks");
    if (!place_parse_call(capture, &asking->options, &call, error))
        return false;
    const struct stack_facts *stack = stack_of(capture, call);
    if (!stack)
        return fail(error,
                    "call %" PRIu64 " has no stack; draws, clears, blits, dispatches and calls that failed have one",
                    call);
    json_add_call(answer, capture, call);
    cJSON_AddBoolToObject(answer, "truncated", stack->truncated);

    struct map own = {0}, *opened = places[0] ? &own : &capture->symbols;
    cJSON *frames = cJSON_AddArrayToObject(answer, "frames");
    array_for_each(at, &stack->frames)
        add_frames(frames, capture, at, opened, places);
    add_notes(cJSON_AddArrayToObject(answer, "notes"), capture, stack, opened);
    capture_forget_symbols(&own);
    return true;
}

const struct question stack_question = {
    .name = "stack",
    .summary = "Show the call stack of a draw, if the capture was made with --stacks",
    .ask = ask_stack,
    .options = {PLACE_OPTIONS, {"symbols", 0, "PATH...", "the program's binary or debug file, or a folder of them"}},
};
