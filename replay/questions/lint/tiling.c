/* What a tiling GPU copies between its tiles and memory for nothing: old contents at the start of a pass, and
 * unwanted ones at its end. Where the capture ends, the next frame is taken to be like the last. */
#include "replay/questions/lint/linter.h"

/* One aspect of one image that is rendered to. */
struct image {
    const struct use *extent;
    const struct use *first, *first_write, *last_write; /* in the frame */
    const struct use *unwanted;                         /* the last write of a pass, which nothing has read yet */
    bool was_left_fresh;                                /* by the frames before */
};

typedef ARRAY(struct image) image_list;

static const char *aspect_text(GLenum aspect)
{
    return aspect == GL_DEPTH ? "depth" : aspect == GL_STENCIL ? "stencil" : "colour";
}

static bool renders(const struct linter *linter, const struct use *use)
{
    return (use->access & USE_WRITES) &&
           (gl_commands[lint_event(linter, use)->command].flags & (COMMAND_DRAW | COMMAND_CLEAR)) && use->aspect &&
           (use->role == USE_TARGET || use->role == USE_CLEAR);
}

static bool is_multisampled(const struct linter *linter, const struct use *use)
{
    const struct entity *object = lint_object(linter, use);
    return object && object->shape.samples > 1;
}

/* A swap tells the driver that a surface's depth, stencil and samples are done with. */
static bool is_scratch(const struct linter *linter, const struct use *use)
{
    const struct usage_object *object = &linter->usage->objects.items[use->object];
    return object->kind != OBJECT_NONE && !object->is_exported &&
           (use->aspect != GL_COLOR || is_multisampled(linter, use));
}

static const struct outline_pass *pass_of(const struct linter *linter, const struct use *use)
{
    return outline_pass_of(linter->outline, lint_event(linter, use)->call);
}

static void report_load(struct linter *linter, const struct use *use)
{
    const struct usage_event *event = lint_event(linter, use);
    uint64_t variant = (uint64_t)use->object << 32 | use->aspect;
    finding_explain(lint_report(linter, RULE_MISSING_CLEAR, lint_object(linter, use), variant, event->call),
                    "unless the old contents are wanted, begin with a glClear that no scissor or mask limits, or with "
                    "glInvalidateFramebuffer",
                    "%s %s %s of %s, so a tiling GPU first loads what an earlier frame left there",
                    event_text(event).text,
                    use->role == USE_CLEAR ? "clears only a part of the" : "draws onto the uncleared",
                    aspect_text(use->aspect), lint_use_text(linter, use));
}

static void report_store(struct linter *linter, const struct use *use)
{
    const struct usage_event *event = lint_event(linter, use);
    uint64_t variant = (uint64_t)use->object << 32 | use->aspect;
    finding_explain(lint_report(linter, RULE_MISSING_INVALIDATE, lint_object(linter, use), variant, event->call),
                    "name that attachment to glInvalidateFramebuffer (in ES 2.0 glDiscardFramebufferEXT) after the "
                    "pass's last draw, or after its resolve",
                    "no later pass needs the %s of %s as %s leaves it, but a tiling GPU stores it",
                    use->aspect == GL_COLOR ? "samples" : aspect_text(use->aspect), lint_use_text(linter, use),
                    event_text(event).text);
}

static void follow_use(struct linter *linter, struct image *image, const struct use *use)
{
    const struct use *unwanted = image->unwanted;
    bool is_same_pass = unwanted && pass_of(linter, unwanted) == pass_of(linter, use) &&
                        (use->role == USE_TARGET || use->role == USE_CLEAR);
    bool resolves = use->role == USE_BLIT && !(use->access & USE_WRITES) && is_multisampled(linter, use);
    if (unwanted && !is_same_pass && !resolves) {
        bool is_in_time =
            use->role == USE_INVALIDATE && lint_event(linter, use)->frame == lint_event(linter, unwanted)->frame;
        if (!is_in_time && use_replaces(use, unwanted))
            report_store(linter, unwanted);
        image->unwanted = NULL;
    }
    if (renders(linter, use) && is_scratch(linter, use))
        image->unwanted = use;
    image->first = image->first ?: use;
    if (use->access & USE_WRITES) {
        image->first_write = image->first_write ?: use;
        image->last_write = use;
    }
}

static void end_frame(struct linter *linter, struct image *image, bool is_last)
{
    const struct use *first_write = image->first_write;
    bool ends_fresh = image->last_write && use_replaces(image->last_write, image->extent);
    if (first_write && renders(linter, first_write) && !use_replaces(first_write, image->extent) && !ends_fresh &&
        !image->was_left_fresh)
        report_load(linter, first_write);
    if (is_last && image->unwanted && use_replaces(image->first, image->unwanted))
        report_store(linter, image->unwanted);
    image->was_left_fresh = image->last_write ? ends_fresh : image->was_left_fresh;
    image->first = image->first_write = image->last_write = NULL;
}

static void find_images(const struct linter *linter, const use_list *uses, image_list *images)
{
    array_for_each(index, uses) {
        const struct use *use = &linter->usage->uses.items[*index];
        bool is_new = renders(linter, use);
        array_for_each(image, images)
            is_new = is_new && !uses_overlap(image->extent, use);
        if (is_new)
            array_add(images)->extent = use;
    }
}

static void follow_image(struct linter *linter, const use_list *uses, struct image *image)
{
    array_for_each(index, uses) {
        const struct use *use = &linter->usage->uses.items[*index];
        if (!use->access || !uses_overlap(use, image->extent))
            continue;
        if (image->first && lint_event(linter, image->first)->frame != lint_event(linter, use)->frame)
            end_frame(linter, image, false);
        follow_use(linter, image, use);
    }
    if (image->first)
        end_frame(linter, image, true);
}

bool lint_tiling(struct linter *linter, struct error *error)
{
    (void)error;
    array_for_each(uses, &linter->usage->memories) {
        image_list images = {0};
        find_images(linter, uses, &images);
        array_for_each(image, &images)
            follow_image(linter, uses, image);
        array_finish(&images);
    }
    return true;
}
