#include "common/gl/timer/fence_clock.h"

#include <stdlib.h>

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/thread.h"
#include "khronos/dispatch.h"

#define LONGEST_WAIT_NS (10 * NS_PER_SECOND)

struct fence {
    EGLSyncKHR sync;
    int64_t signalled_at;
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

static void *watch_fences(void *argument)
{
    struct fence_clock *clock = argument;
    pthread_mutex_lock(&clock->lock);
    while (clock->signalled < clock->added || !clock->stopping) {
        if (clock->signalled == clock->added) {
            pthread_cond_wait(&clock->changed, &clock->lock);
            continue;
        }
        struct fence *fence = &clock->fences[clock->signalled % clock->capacity];
        pthread_mutex_unlock(&clock->lock);
        EGLint status = clock->egl->ClientWaitSyncKHR(clock->display, fence->sync, 0, LONGEST_WAIT_NS);
        fence->signalled_at = status == EGL_CONDITION_SATISFIED_KHR ? clock_now_ns() : -1;
        clock->egl->DestroySyncKHR(clock->display, fence->sync);
        pthread_mutex_lock(&clock->lock);
        clock->signalled++;
        pthread_cond_broadcast(&clock->changed);
    }
    pthread_mutex_unlock(&clock->lock);
    return NULL;
}

struct fence_clock *fence_clock_create(const struct egl_dispatch *egl, int capacity)
{
    EGLDisplay display = egl->GetCurrentDisplay();
    if (!egl->CreateSyncKHR || !extension_listed(egl->QueryString(display, EGL_EXTENSIONS), "EGL_KHR_fence_sync"))
        return NULL;
    struct fence_clock *clock = memory_zeroed(sizeof *clock + capacity * sizeof *clock->fences);
    clock->egl = egl;
    clock->display = display;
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

bool fence_clock_take(struct fence_clock *clock, bool wait, int64_t *ns)
{
    pthread_mutex_lock(&clock->lock);
    while (wait && clock->taken == clock->signalled)
        pthread_cond_wait(&clock->changed, &clock->lock);
    bool known = clock->taken < clock->signalled;
    if (known)
        *ns = clock->fences[clock->taken++ % clock->capacity].signalled_at;
    pthread_mutex_unlock(&clock->lock);
    return known;
}
