#include "common/gl/timer/fence_clock.h"

#include <errno.h>
#include <stdlib.h>

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "khronos/dispatch.h"

#define LONGEST_WAIT_NS (10 * NS_PER_SECOND)
#define SHORTEST_SLEEP_NS (NS_PER_MS * 15 / 100)

struct fence {
    EGLSyncKHR sync;
    struct fence_time time;
};

struct fence_clock {
    const struct egl_dispatch *egl;
    EGLDisplay display;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool stopping;
    uint64_t added, signalled, taken;
    int capacity;
    struct fence fences[];
};

/* It never blocks inside EGL. Mesa up to 22.1 holds the display's lock there, which the program's swap needs too.
 * Each sleep is a tenth of the time so far, which keeps both the error and the number of wake-ups small. */
static struct fence_time watch_fence(const struct fence_clock *clock, EGLSyncKHR sync)
{
    int64_t start_ns = clock_now_ns(), pending_ns = 0;
    for (int64_t asked_ns = start_ns; asked_ns - start_ns < LONGEST_WAIT_NS; asked_ns = clock_now_ns()) {
        EGLint status = clock->egl->ClientWaitSyncKHR(clock->display, sync, 0, 0);
        if (status == EGL_CONDITION_SATISFIED_KHR)
            return (struct fence_time){pending_ns, clock_now_ns()};
        pending_ns = asked_ns;
        struct timespec pause = {0, (long)MAX((asked_ns - start_ns) / 10, SHORTEST_SLEEP_NS)};
        if (status != EGL_TIMEOUT_EXPIRED_KHR || (nanosleep(&pause, NULL) != 0 && errno != EINTR))
            break;
    }
    return (struct fence_time){pending_ns, -1};
}

static void *watch_fences(void *argument)
{
    struct fence_clock *clock = argument;
    /* Fences are signalled in order, so those behind one that never was are not waited for in their turn. */
    uint64_t first_hopeful = 0;
    pthread_mutex_lock(&clock->lock);
    while (clock->signalled < clock->added || !clock->stopping) {
        if (clock->signalled == clock->added) {
            pthread_cond_wait(&clock->changed, &clock->lock);
            continue;
        }
        struct fence *fence = &clock->fences[clock->signalled % clock->capacity];
        pthread_mutex_unlock(&clock->lock);
        bool is_watched = clock->signalled >= first_hopeful;
        fence->time = is_watched ? watch_fence(clock, fence->sync) : (struct fence_time){0, -1};
        clock->egl->DestroySyncKHR(clock->display, fence->sync);
        pthread_mutex_lock(&clock->lock);
        if (is_watched && fence->time.seen_ns < 0)
            first_hopeful = clock->added;
        clock->signalled++;
        pthread_cond_broadcast(&clock->changed);
    }
    pthread_mutex_unlock(&clock->lock);
    return NULL;
}

bool fence_clock_is_possible(const struct egl_dispatch *egl)
{
    return egl->CreateSyncKHR &&
           extension_listed(egl->QueryString(egl->GetCurrentDisplay(), EGL_EXTENSIONS), "EGL_KHR_fence_sync");
}

struct fence_clock *fence_clock_create(const struct egl_dispatch *egl, int capacity)
{
    if (!fence_clock_is_possible(egl))
        return NULL;
    struct fence_clock *clock = memory_zeroed(sizeof *clock + capacity * sizeof *clock->fences);
    clock->egl = egl;
    clock->display = egl->GetCurrentDisplay();
    clock->capacity = capacity;
    pthread_mutex_init(&clock->lock, NULL);
    pthread_cond_init(&clock->changed, NULL);
    if (thread_start(&clock->thread, "glspy-fences", watch_fences, clock))
        return clock;
    free(clock);
    return NULL;
}

void fence_clock_destroy(struct fence_clock *clock)
{
    if (!clock)
        return;
    pthread_mutex_lock(&clock->lock);
    clock->stopping = true;
    pthread_cond_broadcast(&clock->changed);
    pthread_mutex_unlock(&clock->lock);
    pthread_join(clock->thread, NULL);
    free(clock);
}

bool fence_clock_add(struct fence_clock *clock)
{
    EGLSyncKHR sync = clock->egl->CreateSyncKHR(clock->display, EGL_SYNC_FENCE_KHR, NULL);
    if (sync == EGL_NO_SYNC_KHR)
        return false;
    pthread_mutex_lock(&clock->lock);
    clock->fences[clock->added++ % clock->capacity].sync = sync;
    pthread_cond_broadcast(&clock->changed);
    pthread_mutex_unlock(&clock->lock);
    return true;
}

bool fence_clock_take(struct fence_clock *clock, bool wait, struct fence_time *time)
{
    pthread_mutex_lock(&clock->lock);
    while (wait && clock->taken == clock->signalled)
        pthread_cond_wait(&clock->changed, &clock->lock);
    bool known = clock->taken < clock->signalled;
    if (known)
        *time = clock->fences[clock->taken++ % clock->capacity].time;
    pthread_mutex_unlock(&clock->lock);
    return known;
}
