#include "common/gl/timer/gpu_timer.h"

#include "common/base/array.h"
#include "common/base/clock.h"
#include "common/gl/timer/fence_clock.h"

enum { MAX_BATCHES = 512 };

const char *const gpu_method_names[] = {"none", "timestamps", "flushes", "elapsed", "fences"};
const char *const gpu_method_descriptions[] = {
    "not measured",
    "timestamp queries around each batch",
    "timestamp queries at each flush",
    "elapsed-time queries around each batch",
    "fences (approximate)",
};

struct batch {
    uint64_t tag;
    GLuint start_query, end_query;
    int64_t began_at; /* by the CPU's clock, no later than its work */
    int64_t flushed_at;
    int64_t finished_at; /* of a batch that was waited for, and so needs no fence; else 0 */
};

struct gpu_timer {
    const struct gl_dispatch *gl;
    enum gpu_method method;
    struct fence_clock *fences;
    ARRAY(GLuint) queries, spare_queries;
    GLuint open_query;
    struct batch batches[MAX_BATCHES];
    uint64_t closed, answered;
    int64_t opened_at, last_end;
};

static bool counts_bits(const struct gl_dispatch *gl, GLenum target)
{
    GLint bits = 0;
    if (gl->has.EXT_disjoint_timer_query && gl->GetQueryObjectui64vEXT && gl->GetInteger64v)
        gl->GetQueryivEXT(target, GL_QUERY_COUNTER_BITS_EXT, &bits);
    return bits > 0;
}

struct gpu_timer *gpu_timer_create(const struct gl_dispatch *gl, const struct egl_dispatch *egl, enum gpu_method method)
{
    struct fence_clock *fences = method == GPU_METHOD_FENCES ? fence_clock_create(egl, MAX_BATCHES) : NULL;
    bool possible = method == GPU_METHOD_FENCES    ? fences != NULL
                    : method == GPU_METHOD_ELAPSED ? counts_bits(gl, GL_TIME_ELAPSED_EXT)
                                                   : method != GPU_METHOD_NONE && counts_bits(gl, GL_TIMESTAMP_EXT);
    if (!possible)
        return NULL;
    struct gpu_timer *timer = NEW(struct gpu_timer);
    timer->gl = gl;
    timer->method = method;
    timer->fences = fences;
    return timer;
}

void gpu_timer_destroy(struct gpu_timer *timer, bool context_is_current)
{
    if (!timer)
        return;
    if (context_is_current && timer->method == GPU_METHOD_ELAPSED && timer->open_query)
        timer->gl->EndQueryEXT(GL_TIME_ELAPSED_EXT);
    if (context_is_current && timer->queries.count)
        timer->gl->DeleteQueriesEXT(timer->queries.count, timer->queries.items);
    fence_clock_destroy(timer->fences);
    array_finish(&timer->queries);
    array_finish(&timer->spare_queries);
    free(timer);
}

static GLuint take_query(struct gpu_timer *timer)
{
    if (timer->spare_queries.count)
        return timer->spare_queries.items[--timer->spare_queries.count];
    GLuint *name = array_add(&timer->queries);
    timer->gl->GenQueriesEXT(1, name);
    return *name;
}

static int64_t take_result(struct gpu_timer *timer, GLuint query)
{
    GLuint64 result = UINT64_MAX;
    timer->gl->GetQueryObjectui64vEXT(query, GL_QUERY_RESULT, &result);
    *array_add(&timer->spare_queries) = query;
    return (int64_t)result;
}

void gpu_timer_open(struct gpu_timer *timer)
{
    if (timer->method != GPU_METHOD_TIMESTAMPS && timer->method != GPU_METHOD_ELAPSED)
        return;
    timer->opened_at = clock_now_ns();
    if (!timer->open_query)
        timer->open_query = take_query(timer);
    else if (timer->method == GPU_METHOD_ELAPSED)
        timer->gl->EndQueryEXT(GL_TIME_ELAPSED_EXT);
    if (timer->method == GPU_METHOD_ELAPSED)
        timer->gl->BeginQueryEXT(GL_TIME_ELAPSED_EXT, timer->open_query);
    else
        timer->gl->QueryCounterEXT(timer->open_query, GL_TIMESTAMP_EXT);
}

bool gpu_timer_close(struct gpu_timer *timer, uint64_t tag, bool finishes)
{
    const struct gl_dispatch *gl = timer->gl;
    bool needs_start = timer->method == GPU_METHOD_TIMESTAMPS || timer->method == GPU_METHOD_ELAPSED;
    if (timer->closed - timer->answered == MAX_BATCHES || (needs_start && !timer->open_query))
        return false;
    struct batch batch = {.tag = tag, .began_at = needs_start ? timer->opened_at : clock_now_ns(), .flushed_at = -1};
    if (timer->method == GPU_METHOD_FENCES && finishes) {
        batch.flushed_at = clock_now_ns();
        gl->Finish();
        batch.finished_at = clock_now_ns();
    } else if (timer->method == GPU_METHOD_FENCES) {
        batch.flushed_at = clock_now_ns();
        if (!fence_clock_add(timer->fences))
            return false;
        gl->Flush();
    } else if (timer->method == GPU_METHOD_ELAPSED) {
        gl->EndQueryEXT(GL_TIME_ELAPSED_EXT);
        batch.end_query = timer->open_query;
    } else {
        /* The query follows the flush: among a batch's commands, it would keep llvmpipe off its fast path for 2D,
         * which also rounds differently. */
        if (timer->method == GPU_METHOD_FLUSHES) {
            gl->GetInteger64v(GL_TIMESTAMP_EXT, &batch.flushed_at);
            gl->Flush();
        }
        batch.start_query = timer->open_query;
        batch.end_query = take_query(timer);
        gl->QueryCounterEXT(batch.end_query, GL_TIMESTAMP_EXT);
    }
    timer->open_query = 0;
    timer->batches[timer->closed++ % MAX_BATCHES] = batch;
    return true;
}

bool gpu_timer_poll(struct gpu_timer *timer, bool wait, struct gpu_sample *sample)
{
    if (timer->answered == timer->closed)
        return false;
    const struct batch *batch = &timer->batches[timer->answered % MAX_BATCHES];
    int64_t start = timer->method == GPU_METHOD_ELAPSED ? 0 : batch->flushed_at, end = batch->finished_at;
    if (timer->method == GPU_METHOD_FENCES) {
        if (!end && !fence_clock_take(timer->fences, wait, &end))
            return false;
    } else {
        GLuint ready = wait;
        if (!wait)
            timer->gl->GetQueryObjectuivEXT(batch->end_query, GL_QUERY_RESULT_AVAILABLE, &ready);
        if (!ready)
            return false;
        end = take_result(timer, batch->end_query);
        if (batch->start_query)
            start = take_result(timer, batch->start_query);
    }
    timer->answered++;
    *sample = (struct gpu_sample){batch->tag, start < 0 || end < start ? -1 : end - start};

    /* A batch that queued behind the one before it started when that one ended. */
    if (timer->method != GPU_METHOD_ELAPSED && sample->ns >= 0) {
        if (start < timer->last_end && timer->last_end <= end)
            sample->ns = end - timer->last_end;
        timer->last_end = end;
    }
    /* No batch takes longer than it has existed, but llvmpipe gives its uptime for an empty one. */
    if (sample->ns > (clock_now_ns() - batch->began_at) * 2)
        sample->ns = -1;
    return true;
}

bool gpu_timer_owns_query(const struct gpu_timer *timer, GLuint name)
{
    array_for_each(query, &timer->queries)
        if (*query == name)
            return true;
    return false;
}
