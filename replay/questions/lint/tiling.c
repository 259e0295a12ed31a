/* What a tiling GPU copies between its tiles and memory for nothing: old contents at the start of a pass, and
 * unwanted ones at its end. Where the capture ends, the next frame is taken to be like the last. */
#include "common/base/hash.h"
#include "replay/questions/lint/linter.h"

/* One aspect of one image that is rendered to. */
struct tiled_image {
    const struct use *extent;
    const struct use *first, *first_write, *last_write; /* in the frame */
    const struct use *unwanted;                         /* the last write of a pass, which nothing has read yet */
    bool was_left_fresh;                                /* an earlier frame ended by replacing or invalidating it */
};

typedef ARRAY(struct tiled_image) image_list;

static bool renders(const struct use *use)
{
    return (use->access & USE_WRITES) && (gl_commands[use->event->command].flags & (COMMAND_DRAW | COMMAND_CLEAR)) &&
           use->aspect && (use->role == USE_TARGET || use->role == USE_CLEAR);
}

static bool is_multisampled(const struct use *use)
{
    const struct entity *object = lint_object(use);
    return object && object->shape.samples > 1;
}

/* A swap tells the driver that a surface's depth, stencil and samples are no longer needed. */
static bool is_scratch(const struct use *use)
{
    return use->object->kind != OBJECT_NONE && !use->object->is_exported &&
           (use->aspect != GL_COLOR || is_multisampled(use));
}

static const struct outline_pass *pass_of(const struct linter *linter, const struct use *use)
{
    return outline_pass_of(linter->outline, use->event->call);
}

static void report_load(struct linter *linter, const struct use *use)
{
    finding_explain(lint_report(linter, RULE_MISSING_CLEAR, lint_object(use),
                                hash_pair((uintptr_t)use->object, use->aspect), use->event->call),
                    "unless the old contents are wanted, begin with a glClear that no scissor or mask limits, or with "
                    "glInvalidateFramebuffer",
                    "%s %s %s of %s, so a tiling GPU first loads what an earlier frame left there",
                    event_text(use->event),
                    use->role == USE_CLEAR ? "clears only a part of the" : "draws onto the uncleared",
                    aspect_noun(use->aspect), use_object_text(use));
}

static void report_store(struct linter *linter, const struct use *use)
{
    finding_explain(lint_report(linter, RULE_MISSING_INVALIDATE, lint_object(use),
                                hash_pair((uintptr_t)use->object, use->aspect), use->event->call),
                    "name that attachment to glInvalidateFramebuffer (in ES 2.0 glDiscardFramebufferEXT) after the "
                    "pass's last draw, or after its resolve",
                    "no later pass needs the %s of %s as %s leaves it, but a tiling GPU stores it",
                    use->aspect == GL_COLOR ? "samples" : aspect_noun(use->aspect), use_object_text(use),
                    event_text(use->event));
}

static void follow_use(struct linter *linter, struct tiled_image *image, const struct use *use)
{
    const struct use *unwanted = image->unwanted;
    bool is_same_pass = unwanted && pass_of(linter, unwanted) == pass_of(linter, use) &&
                        (use->role == USE_TARGET || use->role == USE_CLEAR);
    bool resolves = use->role == USE_BLIT && !(use->access & USE_WRITES) && is_multisampled(use);
    if (unwanted && !is_same_pass && !resolves) {
        bool is_in_time = use->role == USE_INVALIDATE && use->event->frame == unwanted->event->frame;
        if (!is_in_time && use_replaces(use, unwanted))
            report_store(linter, unwanted);
        image->unwanted = NULL;
    }
    if (renders(use) && is_scratch(use))
        image->unwanted = use;
    image->first = image->first ?: use;
    if (use->access & USE_WRITES) {
        image->first_write = image->first_write ?: use;
        image->last_write = use;
    }
}

static void end_frame(struct linter *linter, struct tiled_image *image, bool is_last)
{
    const struct use *first_write = image->first_write;
    bool ends_fresh = image->last_write && use_replaces(image->last_write, image->extent);
    if (first_write && renders(first_write) && !use_replaces(first_write, image->extent) && !ends_fresh &&
        !image->was_left_fresh)
        report_load(linter, first_write);
    if (is_last && image->unwanted && use_replaces(image->first, image->unwanted))
        report_store(linter, image->unwanted);
    image->was_left_fresh = image->last_write ? ends_fresh : image->was_left_fresh;
    image->first = image->first_write = image->last_write = NULL;
}

static void find_images(const struct use *first, image_list *images)
{
    for (const struct use *use = first; use; use = use->after) {
        bool is_new = renders(use);
        array_for_each(image, images)
            is_new = is_new && !uses_overlap(image->extent, use);
        if (is_new)
            array_add(images)->extent = use;
    }
}

static void follow_image(struct linter *linter, const struct use *first, struct tiled_image *image)
{
    for (const struct use *use = first; use; use = use->after) {
        if (!use->access || !uses_overlap(use, image->extent))
            continue;
        if (image->first && image->first->event->frame != use->event->frame)
            end_frame(linter, image, false);
        follow_use(linter, image, use);
    }
    if (image->first)
        end_frame(linter, image, true);
}

bool lint_tiling(struct linter *linter, __attribute__((unused)) struct error *error)
{
    array_for_each(first_use, &linter->usage->memories) {
        AUTO_FREE image_list images = {0};
        find_images(*first_use, &images);
        array_for_each(image, &images)
            follow_image(linter, *first_use, image);
    }
    return true;
}
