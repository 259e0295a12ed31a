/* The programs that trials draw with. */
#include "common/gl/state/attachments.h"
#include "replay/questions/trial/trial.h"

/* Stands in the map for a variant that does not build. */
static char unbuildable;

bool trial_set_open(struct trial_set *trials, struct inspector *inspector, struct error *error)
{
    *trials = (struct trial_set){.usage = usage_get(inspector, error)};
    trials->replay = inspector->replay;
    return trials->usage;
}

/* The programs go with their contexts when the replay starts again. */
static void forget_variant(void *any)
{
    variant_destroy(any == &unbuildable ? NULL : any, NULL);
}

void trial_set_close(struct trial_set *trials)
{
    map_finish(&trials->variants, forget_variant);
    replay_invalidate(trials->replay);
}

struct output_question {
    const struct gl_dispatch *gl;
    GLuint program;
};

/* The second source of dual-source blending goes to no draw buffer. */
static int output_location(const void *user, const char *name)
{
    const struct output_question *question = user;
    const struct gl_dispatch *gl = question->gl;
    bool is_second = gl->GetFragDataIndexEXT && gl->GetFragDataIndexEXT(question->program, name) == 1;
    return is_second ? -1 : gl->GetFragDataLocation(question->program, name);
}

/* A pipeline's stages must declare the same variables on both sides, and the plain shader has no inputs. So it is
 * linked with the program of the stage before it. */
static struct variant *build_variant(struct replay *replay, enum paint paint)
{
    const struct gl_dispatch *gl = replay_gl(replay);
    const struct stage_description *stage =
        replay_describe_stage(replay, paint == PAINT_PLAIN ? replay_last_vertex_stage(replay) : GL_FRAGMENT_SHADER);
    if (!stage)
        return NULL;
    struct output_question question = {gl, stage->program->name};
    int draw_buffers = draw_buffer_count(gl);
    AUTO_FREE char *source =
        paint_source(stage->shader, paint, (struct output_places){output_location, &question, draw_buffers});
    return source ? variant_create(gl, stage->program->name, &stage->program->linked,
                                   (struct variant_changes){.fragment = source})
                  : NULL;
}

struct variant *trial_set_variant(struct trial_set *trials, enum paint paint)
{
    struct record_programs programs = record_programs(trials->replay, replay_record(trials->replay));
    uint64_t key = paint; /* no two links have the same serial, even after a restart */
    for (int i = 0; i < programs.count; i++) {
        /* GL could not go back to a program whose last link failed. */
        if (!program_describe(trials->replay, programs.objects[i])->is_linked)
            return NULL;
        key = key * 0x100000001b3u + programs.objects[i]->link_serial;
    }
    void *kept = map_get(&trials->variants, key) ?: (void *)build_variant(trials->replay, paint) ?: &unbuildable;
    map_put(&trials->variants, key, kept);
    return kept == &unbuildable ? NULL : kept;
}
