/* The programs that trials draw with. */
#include "replay/questions/trial/trial.h"

struct kept_variant {
    struct variant *variant; /* NULL if it does not build */
};

struct draw_sources {
    struct draw_programs programs;
    const struct bytes *records[MAX_DRAW_STAGES];
    uint64_t key;
    const char *fragment; /* NULL unless all sources are known */
    GLuint fragment_program;
};

bool trial_set_open(struct trial_set *trials, struct inspector *inspector, struct error *error)
{
    *trials = (struct trial_set){.usage = usage_get(inspector, error)};
    trials->replay = inspector->replay;
    return trials->usage;
}

/* The programs go with their contexts when the replay starts again. */
static void forget_variant(void *any)
{
    variant_destroy(((struct kept_variant *)any)->variant, NULL);
    free(any);
}

void trial_set_close(struct trial_set *trials)
{
    map_finish(&trials->variants, forget_variant);
    replay_invalidate(trials->replay);
}

static struct draw_sources sources_get(struct replay *replay)
{
    struct record_programs programs = record_programs(replay, replay_record(replay));
    struct draw_sources sources = {.programs.count = programs.count};
    for (int i = 0; i < programs.count; i++) {
        const struct replay_object *program = programs.objects[i];
        GLuint name = sources.programs.names[i] = program->name;
        if (!program->linked.size)
            return (struct draw_sources){0};
        const char *fragment = link_record_stage(&program->linked, GL_FRAGMENT_SHADER);
        sources.records[i] = &program->linked;
        sources.key = sources.key * 0x100000001b3u + program->link_serial;
        sources.fragment = fragment ?: sources.fragment;
        sources.fragment_program = fragment ? name : sources.fragment_program;
    }
    return sources;
}

const char *trial_set_fragment_source(struct trial_set *trials, GLuint *program)
{
    struct draw_sources sources = sources_get(trials->replay);
    *program = sources.fragment_program;
    return sources.fragment;
}

static struct variant *build(const struct gl_dispatch *gl, const struct draw_sources *sources, enum paint paint)
{
    struct variant *variant = NULL;
    char *source;
    for (int i = 0; !variant && (source = paint_source(gl, sources->fragment_program, sources->fragment, paint, i));
         i++) {
        variant = variant_create(gl, &sources->programs, sources->records, source);
        free(source);
    }
    return variant;
}

struct variant *trial_set_variant(struct trial_set *trials, enum paint paint)
{
    const struct gl_dispatch *gl = replay_gl(trials->replay);
    struct draw_sources sources = sources_get(trials->replay);
    /* After a failed link, GL tells nothing of the code that still runs, and could not go back to it. */
    for (int i = 0; i < sources.programs.count; i++)
        if (!gl_program_integer(gl, sources.programs.names[i], GL_LINK_STATUS))
            return NULL;
    if (!sources.fragment)
        return NULL;
    /* No two links have the same serial, even after a restart. */
    uint64_t key = sources.key * PAINT_COUNT + paint;
    struct kept_variant *kept = map_get(&trials->variants, key);
    if (!kept) {
        map_put(&trials->variants, key, kept = NEW(struct kept_variant));
        kept->variant = build(gl, &sources, paint);
    }
    return kept->variant;
}

const struct use *event_use(const struct usage *usage, const struct usage_event *event, unsigned roles, unsigned access)
{
    if (!event)
        return NULL;
    usage_for_each_use(use, usage, event) if ((roles >> use->role & 1) && (use->access & access) == access) return use;
    return NULL;
}

const struct use *event_target(const struct usage *usage, const struct usage_event *event, GLenum aspect,
                               unsigned access)
{
    if (!event)
        return NULL;
    usage_for_each_use(use, usage, event)
    {
        if (use->role == USE_TARGET && use->aspect == aspect && (use->access & access) == access)
            return use;
    }
    return NULL;
}
