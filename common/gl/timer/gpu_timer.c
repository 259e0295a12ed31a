#include "common/gl/timer/gpu_timer.h"

#include "common/base/array.h"
#include "common/base/clock.h"
#include "common/gl/timer/fence_clock.h"
#include "gl_other_enums.h"

enum { MAX_BATCHES = 512 };
#define CLOCK_READING_LASTS_NS NS_PER_SECOND
#define CLOCK_TOLERANCE_NS NS_PER_MS
#define NO_CLOCK (INT64_MIN / 2) /* as a lead, it makes every time negative */

const char *const gpu_method_names[] = {"none", "timestamps", "flushes", "elapsed", "fences"};
const char *const gpu_method_descriptions[] = {
    "not measured",
    "timestamp queries around each batch",
    "timestamp queries at each flush",
    "elapsed-time queries around each batch",
    "fences (approximate)",
};

/* Times that end in _at are by the CPU's clock. */
struct batch {
    uint64_t tag, draws;
    enum gpu_method method;
    GLuint start_query, end_query;
    int64_t began_at; /* no later than its work */
    int64_t closed_at, flushed_at;
    int64_t finished_at;   /* if it was waited for, and so has no fence; otherwise 0 */
    int64_t clock_lead_ns; /* the GPU's clock less the CPU's */
};

struct gpu_timer {
    const struct gl_dispatch *gl;
    enum gpu_method method;
    struct fence_clock *fences;
    ARRAY(GLuint) queries, spare_queries;
    GLuint open_query;
    struct batch batches[MAX_BATCHES];
    uint64_t closed, flushed, answered;
    int64_t began_at, last_submit_at; /* of the open batch, or 0 */
    int64_t clock_read_at, clock_lead_ns;
    int64_t last_end; /* of the latest answered batch, by its method's clock */
};

static bool counts_bits(const struct gl_dispatch *gl, GLenum target)
{
    GLint bits = 0;
    if (gl->can.timer_queries && gl->GetQueryObjectui64vEXT && gl->GetInteger64v)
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
    timer->began_at = clock_now_ns();
    if (!timer->open_query)
        timer->open_query = take_query(timer);
    else if (timer->method == GPU_METHOD_ELAPSED)
        timer->gl->EndQueryEXT(GL_TIME_ELAPSED_EXT);
    if (timer->method == GPU_METHOD_ELAPSED)
        timer->gl->BeginQueryEXT(GL_TIME_ELAPSED_EXT, timer->open_query);
    else
        timer->gl->QueryCounterEXT(timer->open_query, GL_TIMESTAMP_EXT);
}

void gpu_timer_may_submit(struct gpu_timer *timer)
{
    timer->last_submit_at = clock_now_ns();
    timer->began_at = timer->began_at ?: timer->last_submit_at;
}

bool gpu_timer_is_full(const struct gpu_timer *timer)
{
    return timer->closed - timer->answered == MAX_BATCHES;
}

void gpu_timer_read_clock(struct gpu_timer *timer)
{
    if (timer->method != GPU_METHOD_TIMESTAMPS && timer->method != GPU_METHOD_FLUSHES)
        return;
    GLint64 gpu_now = -1;
    timer->gl->GetInteger64v(GL_TIMESTAMP_EXT, &gpu_now);
    timer->clock_read_at = clock_now_ns();
    timer->clock_lead_ns = gpu_now < 0 || gpu_now > -NO_CLOCK ? NO_CLOCK : gpu_now - timer->clock_read_at;
}

/* Puts a fence or a query after the batch's work. */
static bool mark_end(struct gpu_timer *timer, struct batch *batch)
{
    const struct gl_dispatch *gl = timer->gl;
    if (timer->method == GPU_METHOD_FENCES)
        return batch->finished_at || (timer->fences && fence_clock_add(timer->fences));
    if (timer->method != GPU_METHOD_FLUSHES && !timer->open_query)
        return false;
    if (timer->method == GPU_METHOD_ELAPSED) {
        gl->EndQueryEXT(GL_TIME_ELAPSED_EXT);
        batch->end_query = timer->open_query;
    } else {
        if (timer->method == GPU_METHOD_FLUSHES || batch->closed_at - timer->clock_read_at > CLOCK_READING_LASTS_NS)
            gpu_timer_read_clock(timer);
        batch->clock_lead_ns = timer->clock_lead_ns;
        /* The query follows the flush: among a batch's commands, it would keep llvmpipe off its fast path for 2D,
         * which also rounds differently. */
        if (timer->method == GPU_METHOD_FLUSHES)
            gl->Flush();
        batch->start_query = timer->open_query;
        batch->end_query = take_query(timer);
        gl->QueryCounterEXT(batch->end_query, GL_TIMESTAMP_EXT);
    }
    timer->open_query = 0;
    return true;
}

static bool add_batch(struct gpu_timer *timer, struct batch batch)
{
    batch.method = timer->method;
    batch.began_at = timer->began_at ?: batch.closed_at;
    timer->began_at = 0;
    if (gpu_timer_is_full(timer) || !mark_end(timer, &batch))
        return false;
    timer->batches[timer->closed++ % MAX_BATCHES] = batch;
    if (timer->method == GPU_METHOD_FLUSHES)
        gpu_timer_flush(timer);
    return true;
}

bool gpu_timer_close(struct gpu_timer *timer, uint64_t tag, uint64_t draws)
{
    return add_batch(timer, (struct batch){.tag = tag, .draws = draws, .closed_at = clock_now_ns()});
}

bool gpu_timer_close_finished(struct gpu_timer *timer, uint64_t tag)
{
    return add_batch(timer,
                     (struct batch){.tag = tag, .closed_at = timer->last_submit_at, .finished_at = clock_now_ns()});
}

int64_t gpu_timer_submitted_ns(const struct gpu_timer *timer)
{
    const struct batch *batch = &timer->batches[(timer->closed - 1) % MAX_BATCHES];
    return batch->method == GPU_METHOD_FENCES ? batch->began_at : batch->closed_at;
}

void gpu_timer_note_flush(struct gpu_timer *timer)
{
    for (; timer->flushed < timer->closed; timer->flushed++) {
        struct batch *batch = &timer->batches[timer->flushed % MAX_BATCHES];
        if (batch->method == GPU_METHOD_FENCES)
            batch->flushed_at = batch->finished_at ? batch->closed_at : clock_now_ns();
    }
}

void gpu_timer_flush(struct gpu_timer *timer)
{
    if (timer->flushed == timer->closed)
        return;
    gpu_timer_note_flush(timer);
    timer->gl->Flush();
}

/* The GPU worked on a batch between `start` and `end`. Only from `sure_start` to `sure_end` is it known to have had
 * work to do all the time. */
struct interval {
    int64_t start, sure_start, sure_end, end;
};

static bool take_fence(struct gpu_timer *timer, const struct batch *batch, bool wait, struct interval *interval)
{
    struct fence_time time = {batch->finished_at, batch->finished_at};
    if (!batch->finished_at && !fence_clock_take(timer->fences, wait, &time))
        return false;
    /* If the fence was signalled before the next flush, then making it was what submitted the work. */
    int64_t submitted_at = time.seen_ns < batch->flushed_at ? batch->closed_at : batch->flushed_at;
    *interval = (struct interval){batch->began_at, submitted_at, time.pending_ns, time.seen_ns};
    return true;
}

static bool read_queries(struct gpu_timer *timer, const struct batch *batch, bool wait, struct interval *interval)
{
    GLuint ready = wait;
    if (!wait)
        timer->gl->GetQueryObjectuivEXT(batch->end_query, GL_QUERY_RESULT_AVAILABLE, &ready);
    if (!ready)
        return false;
    int64_t end = take_result(timer, batch->end_query), closed = batch->closed_at + batch->clock_lead_ns;
    if (batch->method == GPU_METHOD_FLUSHES) {
        *interval = (struct interval){closed, closed, end, end};
        return true;
    }
    /* If the first timestamp ran before the batch was closed, the driver has submitted unseen, as it does with a full
     * command buffer. The GPU may then have stood still until the close. Without a clock to compare with, it may have
     * done so for as long as the batch was open. */
    int64_t start = batch->start_query ? take_result(timer, batch->start_query) : 0;
    bool clocks_agree = batch->start_query && end >= closed - CLOCK_TOLERANCE_NS &&
                        end <= clock_now_ns() + batch->clock_lead_ns + CLOCK_TOLERANCE_NS;
    *interval =
        (struct interval){start, clocks_agree ? closed : start + (batch->closed_at - batch->began_at), end, end};
    return true;
}

/* While a query buffer is bound, GL would take our pointers for offsets into it. */
static bool take_queries(struct gpu_timer *timer, const struct batch *batch, bool wait, struct interval *interval)
{
    const struct gl_dispatch *gl = timer->gl;
    GLuint buffer = gl->can.query_buffers ? gl_integer(gl, GL_QUERY_BUFFER_BINDING) : 0;
    if (buffer)
        gl->BindBuffer(GL_QUERY_BUFFER, 0);
    bool is_answered = read_queries(timer, batch, wait, interval);
    if (buffer)
        gl->BindBuffer(GL_QUERY_BUFFER, buffer);
    return is_answered;
}

bool gpu_timer_poll(struct gpu_timer *timer, bool wait, struct gpu_sample *sample)
{
    if (wait)
        gpu_timer_flush(timer);
    if (timer->answered == timer->flushed)
        return false;
    const struct batch *batch = &timer->batches[timer->answered % MAX_BATCHES];
    struct interval busy;
    if (!(batch->method == GPU_METHOD_FENCES ? take_fence : take_queries)(timer, batch, wait, &busy))
        return false;
    timer->answered++;
    *sample = (struct gpu_sample){.tag = batch->tag, .ns = -1, .draws = batch->draws};
    if (busy.start < 0 || busy.end < busy.start)
        return true;

    /* A batch that queued behind the one before it started when that one ended. */
    if (batch->method != GPU_METHOD_ELAPSED) {
        if (busy.start < timer->last_end && (timer->last_end <= busy.end || batch->method == GPU_METHOD_FENCES))
            busy.start = MIN(timer->last_end, busy.end);
        timer->last_end = busy.end;
    }
    /* No batch takes longer than it has existed, but llvmpipe gives its uptime for an empty one. */
    if (busy.end - busy.start > (clock_now_ns() - batch->began_at) * 2)
        return true;
    sample->ns = busy.end - busy.start;
    sample->slack_ns = sample->ns - MAX(busy.sure_end - MAX(busy.sure_start, busy.start), 0);
    return true;
}

bool gpu_timer_awaits_queries(const struct gpu_timer *timer)
{
    return timer->answered < timer->closed && timer->batches[timer->answered % MAX_BATCHES].method != GPU_METHOD_FENCES;
}

void gpu_timer_use_fences(struct gpu_timer *timer, const struct egl_dispatch *egl)
{
    if (timer->open_query)
        timer->gl->EndQueryEXT(GL_TIME_ELAPSED_EXT);
    timer->open_query = 0;
    timer->began_at = 0;
    timer->method = GPU_METHOD_FENCES;
    timer->fences = fence_clock_create(egl, MAX_BATCHES);
}

bool gpu_timer_owns_query(const struct gpu_timer *timer, GLuint name)
{
    array_for_each(query, &timer->queries)
        if (*query == name)
            return true;
    return false;
}
