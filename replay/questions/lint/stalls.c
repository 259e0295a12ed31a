/* Calls that make the CPU wait for the GPU. Work counts as under way from its call until the frame ends or the
 * program has waited for it; what earlier frames have left to do is not known. */
#include "common/gl/image/shape.h"
#include "replay/model/state_history/parts.h"
#include "replay/questions/lint/linter.h"

/* The last uses of one memory by the GPU. */
struct activity {
    const struct use *any, *write;
};

struct watcher {
    struct linter *linter;
    struct walk walk;
    struct activity *memories;
    uint64_t done_before;       /* the calls before this one are done */
    struct map fences, queries; /* the call that set or ended each, plus one */
};

static bool is_under_way(const struct watcher *watcher, const struct use *use)
{
    return use && use->event->call >= watcher->done_before;
}

/* Notes that all calls up to a fence or query are done. Returns false if that was known already. */
static bool settle(struct watcher *watcher, const struct map *marks, uint64_t key)
{
    uint64_t end = (uintptr_t)map_get(marks, key);
    if (end <= watcher->done_before)
        return false;
    watcher->done_before = end;
    return true;
}

static struct finding *report(struct watcher *watcher, enum rule rule, const struct entity *object)
{
    return lint_report(watcher->linter, rule, object, gl_call_canonical(&watcher->walk.record.call),
                       watcher->walk.call);
}

static GLuint answered(const struct record *record, int index)
{
    const GLuint *value = record_bytes(record, index, sizeof *value);
    return value ? *value : 0;
}

static void follow_query(struct watcher *watcher, const struct record *record, const struct entity *query)
{
    GLenum pname = record->call.args[1].u;
    if (pname == GL_QUERY_RESULT_AVAILABLE && answered(record, 2))
        settle(watcher, &watcher->queries, (uintptr_t)query);
    if (pname == GL_QUERY_RESULT && settle(watcher, &watcher->queries, (uintptr_t)query))
        finding_explain(report(watcher, RULE_READ_BACK, NULL),
                        "read it a frame or two later, once GL_QUERY_RESULT_AVAILABLE says so",
                        "%s waits for the result of a query of the same frame", gl_call_command(&record->call)->name);
}

static void follow_fence_wait(struct watcher *watcher, const struct gl_call *call)
{
    bool signalled = call->result.u == GL_ALREADY_SIGNALED || call->result.u == GL_CONDITION_SATISFIED;
    bool is_recent = (uintptr_t)map_get(&watcher->fences, call->args[0].u) > watcher->done_before;
    if (is_recent && call->args[2].u > 0)
        finding_explain(report(watcher, RULE_FENCE_WAIT, NULL),
                        "keep two or three frames of data, and wait for the fence of the oldest",
                        "glClientWaitSync waits for a fence of the same frame");
    if (signalled)
        settle(watcher, &watcher->fences, call->args[0].u);
}

static void follow_pixel_read(struct watcher *watcher)
{
    if (history_buffer(&watcher->walk.history, GL_PIXEL_PACK_BUFFER))
        return;
    finding_explain(report(watcher, RULE_READ_BACK, NULL),
                    "read into a GL_PIXEL_PACK_BUFFER, and map that a frame or two later",
                    "%s into the program's memory waits until the picture is drawn",
                    gl_call_command(&watcher->walk.record.call)->name);
    watcher->done_before = watcher->walk.call;
}

static void follow_waits(struct watcher *watcher)
{
    const struct record *record = &watcher->walk.record;
    const struct effect *effect = &watcher->walk.history.effect;
    const struct entity *named = effect->objects.count ? effect->objects.items[0] : NULL;
    void *end = (void *)(uintptr_t)(watcher->walk.call + 1);
    switch (gl_call_canonical(&record->call)) {
    case CMD_glFinish:
        finding_explain(report(watcher, RULE_FINISH, NULL),
                        "remove it; to hand work to another context, use a fence and glWaitSync",
                        "glFinish stops the CPU until the GPU has nothing left to do");
        watcher->done_before = watcher->walk.call;
        break;
    case CMD_glReadPixels:
    case CMD_glReadnPixels:
        follow_pixel_read(watcher);
        break;
    case CMD_glFenceSync:
        map_put(&watcher->fences, record->call.result.u, end);
        break;
    case CMD_glClientWaitSync:
        follow_fence_wait(watcher, &record->call);
        break;
    case CMD_glGetSynciv:
        if (record->call.args[1].u == GL_SYNC_STATUS && answered(record, 4) == GL_SIGNALED)
            settle(watcher, &watcher->fences, record->call.args[0].u);
        break;
    case CMD_glEndQuery:
    case CMD_glQueryCounterEXT:
        map_put(&watcher->queries, (uintptr_t)named, end);
        break;
    default:
        if (named && named->kind == OBJECT_QUERY && (gl_call_command(&record->call)->flags & COMMAND_WAITS))
            follow_query(watcher, record, named);
    }
}

static void report_conflict(struct watcher *watcher, enum rule rule, const struct use *use, const struct use *earlier,
                            const char *verb, const char *fix)
{
    finding_explain(report(watcher, rule, lint_object(use)), fix, "%s %s %s while %s may still %s it",
                    gl_call_command(&watcher->walk.record.call)->name, verb, use_object_text(use),
                    event_text(earlier->event), earlier->access & USE_WRITES ? "write" : "read");
}

static void follow_buffer_access(struct watcher *watcher, const struct use *use, struct activity *activity)
{
    const struct gl_call *call = &watcher->walk.record.call;
    GLbitfield bits = gl_call_canonical(call) == CMD_glMapBufferRange ? call->args[3].u : 0;
    if (bits & GL_MAP_INVALIDATE_BUFFER_BIT)
        *activity = (struct activity){0};
    if (bits & (GL_MAP_UNSYNCHRONIZED_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_PERSISTENT_BIT_EXT))
        return;
    if ((use->access & USE_READS) && is_under_way(watcher, activity->write)) {
        report_conflict(watcher, RULE_READ_BACK, use, activity->write, "reads",
                        "keep two or three buffers, and map the one that an earlier frame filled");
        watcher->done_before = activity->write->event->call + 1;
    } else if ((use->access & USE_WRITES) && is_under_way(watcher, activity->any)) {
        report_conflict(watcher, RULE_BUFFER_IN_USE, use, activity->any, "changes",
                        "write it all before its first use; or give it new storage first with glBufferData, or map "
                        "an unused range with GL_MAP_UNSYNCHRONIZED_BIT");
    }
}

static void follow_use(struct watcher *watcher, const struct use *use)
{
    struct activity *activity = &watcher->memories[use->memory];
    enum gl_command_id id = gl_call_canonical(&watcher->walk.record.call);
    bool is_by_cpu = use->role == USE_MAP || (use->role == USE_UPLOAD && (use->access & USE_WRITES));
    if (use->role == USE_ALLOCATE || id == CMD_glBufferData || (is_by_cpu && shape_is_changed_by(id))) {
        *activity = (struct activity){0};
    } else if (is_by_cpu && use->object->kind == OBJECT_BUFFER) {
        follow_buffer_access(watcher, use, activity);
    } else if (is_by_cpu) {
        /* An upload from a buffer is queued behind the draws. */
        if (is_under_way(watcher, activity->any) && uses_overlap(activity->any, use) &&
            !history_buffer(&watcher->walk.history, GL_PIXEL_UNPACK_BUFFER))
            report_conflict(watcher, RULE_TEXTURE_IN_USE, use, activity->any, "changes",
                            "upload it all before the first draw that uses it, or take turns between two textures");
    } else if (use->access && use->role != USE_INVALIDATE) {
        activity->any = use;
        activity->write = use->access & USE_WRITES ? use : activity->write;
    }
}

bool lint_stalls(struct linter *linter, struct error *error)
{
    const struct usage *usage = linter->usage;
    struct watcher watcher = {.linter = linter, .memories = NEW_ARRAY(struct activity, usage->memories.count)};
    struct walk *walk = &watcher.walk;
    bool started = walk_start(walk, linter->inspector->capture, error);
    while (started && walk_next(walk, error)) {
        if (walk->record.call.id == CMD_glspyFrameEnd)
            watcher.done_before = walk->call;
        if (!record_is_call(&walk->record) || walk->record.error || !walk->history.current)
            continue;
        follow_waits(&watcher);
        const struct usage_event *event = usage_of_call(usage, walk->call);
        event_for_each_use(use, event)
            follow_use(&watcher, use);
    }
    map_finish(&watcher.fences, NULL);
    map_finish(&watcher.queries, NULL);
    free(watcher.memories);
    return walk_finish(walk);
}
