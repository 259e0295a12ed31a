/* The rules that one call decides: errors, compiles and redundant state. */
#include "replay/file/call_text.h"
#include "replay/model/state_history/parts.h"
#include "replay/questions/lint/linter.h"

enum { MOST_NAMED = 5 };

static void report_error(struct linter *linter, const struct walk *walk)
{
    const struct record *record = &walk->record;
    finding_explain(lint_report(linter, RULE_GL_ERROR, NULL, entry_key(record->error, record->call.id), walk->call),
                    "see the call's arguments, and the state that it finds, with `glspy state --call N`",
                    "%s raises %s, and so does nothing", gl_call_command(&record->call)->name,
                    enum_text(GROUP_ErrorCode, record->error));
}

static bool builds_shader(enum gl_command_id id)
{
    return id == CMD_glCompileShader || id == CMD_glLinkProgram || id == CMD_glCreateShaderProgramv ||
           id == CMD_glShaderBinary || id == CMD_glProgramBinary;
}

/* Some calls of one rule, counted by function. */
struct call_counts {
    struct finding *finding;
    uint64_t counts[CMD_COUNT];
};

static void tally_add(struct call_counts *tally, struct linter *linter, enum rule rule, const struct walk *walk)
{
    tally->finding = lint_report(linter, rule, NULL, 0, walk->call);
    tally->counts[walk->record.call.id]++;
}

static void tally_explain(struct call_counts *tally, const char *what, const char *fix)
{
    if (!tally->finding)
        return;
    AUTO_FREE struct bytes list = {0};
    uint64_t rest = tally->finding->calls.count;
    for (int named = 0; named < MOST_NAMED && rest; named++) {
        int most = 0;
        for (int id = 1; id < CMD_COUNT; id++)
            most = tally->counts[id] > tally->counts[most] ? id : most;
        bytes_printf(&list, "%s%" PRIu64 " %s", named ? ", " : "", tally->counts[most], gl_commands[most].name);
        rest -= tally->counts[most];
        tally->counts[most] = 0;
    }
    if (rest)
        bytes_printf(&list, " and %" PRIu64 " more", rest);
    finding_explain(tally->finding, fix, "%s: %s", what, bytes_text(&list));
}

bool lint_calls(struct linter *linter, struct error *error)
{
    struct call_counts compiles = {0}, repeats = {0};
    struct walk walk;
    bool started = walk_start(&walk, linter->inspector->capture, error), compiles_at_start = false;
    while (started && walk_next(&walk, error)) {
        const struct gl_command *command = gl_call_command(&walk.record.call);
        const struct effect *effect = &walk.history.effect;
        if (!record_is_call(&walk.record))
            continue;
        if (walk.record.error)
            report_error(linter, &walk);
        else if (builds_shader(command->canonical) && walk.frame == 0)
            compiles_at_start = true;
        else if (builds_shader(command->canonical))
            tally_add(&compiles, linter, RULE_COMPILE, &walk);
        else if ((command->flags & COMMAND_STATE) && effect->sets && !effect->is_needed)
            tally_add(&repeats, linter, RULE_REDUNDANT_STATE, &walk);
    }
    tally_explain(&compiles, "shaders are built inside a frame, which holds it up",
                  "build them while loading, or on another thread with a shared context");
    tally_explain(&repeats, "state is set to what the same frame has set it to already",
                  "remember what was set last and skip the call, or move it out of the loop");
    if (compiles_at_start && linter->wants[RULE_COMPILE])
        answer_note(linter->answer, "frame 0 holds the program's start, so its compiles are not counted");
    return walk_finish(&walk);
}
