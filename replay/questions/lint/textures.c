/* The rules that need the driver at each draw: incomplete textures, feedback loops and missing mipmaps. */
#include "common/format/file.h"
#include "common/gl/state/texture_parameters.h"
#include "replay/questions/lint/linter.h"
#include "replay/questions/lint/shrinking.h"
#include "replay/questions/why/incomplete.h"

enum { FEWEST_TEXELS_FOR_MIPMAPS = 128 * 128 };
#define LEAST_SHRUNK_SHARE 0.25

/* A texture that is sampled without mipmaps, and could have them. */
struct candidate {
    const struct use *shrunk_by;
    double share;
    struct level base;
    bool has_levels, changes_often;
    ARRAY(uint64_t) calls;
};

struct checker {
    struct linter *linter;
    struct replay *replay;
    struct candidate *candidates; /* one for each of the graph's objects */
};

/* What is bound for a use of a texture. */
struct sampling {
    const struct shape *shape; /* NULL if unknown */
    bool uses_mipmaps;
};

static struct sampling sampling_of(const struct checker *checker, const struct use *use)
{
    const struct gl_dispatch *gl = replay_gl(checker->replay);
    const struct replay_object *texture = replay_object_captured(checker->replay, OBJECT_TEXTURE, use->object->name);
    if (!texture || !texture->entity.shape.levels.count || texture_target_is_multisample(texture->entity.shape.target))
        return (struct sampling){0};
    GLenum active = gl_integer(gl, GL_ACTIVE_TEXTURE);
    gl->ActiveTexture(GL_TEXTURE0 + use->slot);
    bool is_bound = bound_texture(gl, texture->entity.shape.target) == texture->name;
    GLint filter = sampling_integer(gl, texture->entity.shape.target, GL_TEXTURE_MIN_FILTER);
    gl->ActiveTexture(active);
    return (struct sampling){is_bound ? &texture->entity.shape : NULL, filter_uses_mipmaps(filter)};
}

static void check_completeness(struct checker *checker, const struct usage_event *event)
{
    struct linter *linter = checker->linter;
    AUTO_FREE incomplete_list list = {0};
    incomplete_textures_find(checker->replay, &list);
    array_for_each(found, &list) {
        const struct entity *texture = outline_named(linter->outline, OBJECT_TEXTURE, found->texture, event->call);
        const char *subject = texture ? found->cause : found->uniform;
        finding_explain(
            lint_report(linter, RULE_INCOMPLETE_TEXTURE, texture, hash_bytes(subject, strlen(subject)), event->call),
            found->fix, "%s reads %s through %s on unit %d, and %s: %s", event_text(event),
            texture ? entity_text(texture, entity_label(texture, event->call)) : "the default texture", found->uniform,
            found->unit, found->tolerated ? "a strict driver gives black" : "gets black", found->cause);
    }
}

/* Without mipmaps only the base level counts, even where texelFetch could reach the others. */
static bool samples_target(const struct checker *checker, const struct use *sampled, const struct use *target)
{
    if (!uses_overlap(sampled, target))
        return false;
    struct sampling sampling = sampling_of(checker, sampled);
    return !sampling.shape || sampling.uses_mipmaps || target->first_level == sampled->first_level;
}

static void check_pair(struct checker *checker, const struct usage_event *event, const struct use *in,
                       const struct use *out)
{
    struct linter *linter = checker->linter;
    bool writes = out->access & USE_WRITES;
    const char *fix, *what;
    if (in->role == USE_SAMPLED && out->role == USE_TARGET && samples_target(checker, in, out)) {
        what = writes ? "samples and renders to" : "samples, and has attached with its writes masked,";
        fix = writes ? "render to a second texture and swap the two, or sample a copy"
                     : "sample a copy, or detach it for this draw; most drivers allow this, but not all";
    } else if (out->role == USE_FEEDBACK && in->role != USE_FEEDBACK && uses_overlap(in, out)) {
        what = "reads and records transform feedback into";
        fix = "record into a second buffer and swap the two";
    } else if (in->role == USE_COPY && out->role == USE_COPY && in->aspect && !(in->access & USE_WRITES) && writes &&
               uses_overlap(in, out)) {
        what = "copies to and from the same image of";
        fix = "copy by way of a second texture";
    } else {
        return;
    }
    finding_explain(lint_report(linter, RULE_FEEDBACK_LOOP, lint_object(in), (uintptr_t)fix, event->call), fix,
                    "%s %s %s, which GL leaves undefined", event_text(event), what, use_object_text(in));
}

static void check_loops(struct checker *checker, const struct usage_event *event)
{
    event_for_each_use(in, event)
        event_for_each_use(out, event)
            if (in != out && in->memory == out->memory)
                check_pair(checker, event, in, out);
}

static bool could_have_mipmaps(const struct gl_dispatch *gl, const struct shape *shape, const struct level *base)
{
    bool is_power_of_two = !((base->width & (base->width - 1)) | (base->height & (base->height - 1)));
    return (shape->target == GL_TEXTURE_2D || shape->target == GL_TEXTURE_CUBE_MAP) &&
           (int64_t)base->width * base->height >= FEWEST_TEXELS_FOR_MIPMAPS &&
           gl_format_has_aspect(&base->format, GL_COLOR) && !gl_format_is_integer(base->format.format) &&
           (is_power_of_two || gl->can.npot_textures);
}

/* A trial costs two pictures, so of a texture's draws only the 1st, 2nd, 4th, 8th and so on are tried. */
static void check_mipmaps(struct checker *checker, const struct usage_event *event, const struct use *use)
{
    struct candidate *candidate = &checker->candidates[use->object - checker->linter->usage->objects.items];
    if (candidate->changes_often)
        return;
    struct sampling sampling = sampling_of(checker, use);
    const struct level *base = sampling.shape ? shape_level(sampling.shape, 0, use->first_level) : NULL;
    if (!base || sampling.uses_mipmaps || !could_have_mipmaps(replay_gl(checker->replay), sampling.shape, base))
        return;
    *array_add(&candidate->calls) = event->call;
    if (candidate->shrunk_by || (candidate->calls.count & (candidate->calls.count - 1)) ||
        event_use(event, ~ROLE_BIT(TARGET), USE_WRITES))
        return;
    candidate->base = *base;
    candidate->has_levels = shape_level(sampling.shape, 0, base->level + 1);
    candidate->share = shrunk_share(checker->replay, use->slot, sampling.shape->target, base);
    candidate->shrunk_by = candidate->share >= LEAST_SHRUNK_SHARE ? use : NULL;
}

/* Mipmaps of a render target or a video would have to be made anew each time. Frame 0 holds the first uploads. */
static bool changes_often(const struct linter *linter, const struct usage_object *object)
{
    uint64_t frames = 0, last_frame = 0;
    for (const struct use *use = object->first_use; use; use = use->next_of_object) {
        if (use->role == USE_TARGET)
            return true;
        if ((use->access & USE_WRITES) && use->event->frame > last_frame) {
            last_frame = use->event->frame;
            frames++;
        }
    }
    return object->is_exported || 4 * frames > linter->inspector->capture->index.frames.count;
}

static void report_mipmaps(struct checker *checker)
{
    struct linter *linter = checker->linter;
    bool skipped_some = false;
    for (size_t i = 0; i < linter->usage->objects.count; i++) {
        struct candidate *candidate = &checker->candidates[i];
        const struct use *use = candidate->shrunk_by;
        skipped_some |= !use && candidate->calls.count > 2;
        for (size_t n = 0; use && n < candidate->calls.count; n++)
            finding_explain(
                lint_report(linter, RULE_MISSING_MIPMAPS, lint_object(use), i, candidate->calls.items[n]),
                candidate->has_levels
                    ? "it has the levels: set GL_TEXTURE_MIN_FILTER to GL_LINEAR_MIPMAP_LINEAR"
                    : "unless it holds a table, give it levels with glGenerateMipmap and set GL_TEXTURE_MIN_FILTER "
                      "to GL_LINEAR_MIPMAP_LINEAR",
                "%s (%dx%d) is sampled without mipmaps, though %s shrinks it " SHRINKING_TEXT
                " at %.0f%% of its pixels; that shimmers and misses the cache",
                use_object_text(use), candidate->base.width, candidate->base.height, event_text(use->event),
                100 * candidate->share);
        array_finish(&candidate->calls);
    }
    if (skipped_some)
        answer_note(linter->answer, "missing-mipmaps tried only the 1st, 2nd, 4th, 8th... draw with each texture");
}

static void check_sampling(struct checker *checker, const struct usage_event *event)
{
    event_for_each_use(use, event)
        if (use->role == USE_SAMPLED && event->draw >= 0 && checker->linter->wants[RULE_MISSING_MIPMAPS])
            check_mipmaps(checker, event, use);
    if (checker->linter->wants[RULE_INCOMPLETE_TEXTURE] && event_use(event, ROLE_BIT(SAMPLED), 0))
        check_completeness(checker, event);
}

bool lint_textures(struct linter *linter, struct error *error)
{
    const struct usage *usage = linter->usage;
    struct checker checker = {linter, inspector_replay(linter->inspector, error),
                              NEW_ARRAY(struct candidate, usage->objects.count)};
    bool going = checker.replay;
    for (size_t i = 0; i < usage->objects.count; i++)
        checker.candidates[i].changes_often = changes_often(linter, &usage->objects.items[i]);
    array_for_each(event, &usage->events) {
        const struct record *record;
        if (!going || !event->is_call || !event_use(event, ROLE_BIT(SAMPLED) | ROLE_BIT(FEEDBACK) | ROLE_BIT(COPY), 0))
            continue;
        going = (record = replay_seek_before_call(checker.replay, event->call, error));
        if (!going || record_is_skipped(record))
            continue;
        check_loops(&checker, event);
        check_sampling(&checker, event);
        gl_succeeded(replay_gl(checker.replay));
    }
    report_mipmaps(&checker);
    free(checker.candidates);
    /* Our objects may have taken names that GL would have given to the capture's. */
    if (checker.replay)
        replay_invalidate(checker.replay);
    return going;
}
