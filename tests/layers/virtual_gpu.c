/* A GPU with a timeline of its own, below the shim, for habits that no driver here has. Work starts only when it is
 * submitted, and a swap lets the program run one frame ahead. A draw takes 10 ms in a viewport 100 pixels wide, 25 ms
 * in a wider one, and otherwise a microsecond. Only draws with a depth test are really drawn.
 *
 * VIRTUAL_GPU lists its habits:
 *   waiting-poll    it waits for a query's result when asked whether that is available, as Panfrost does
 *   tiler           it does not store invalidated depth, unless the pass has been submitted already
 *   query-submits   a timestamp ends the pass
 *   small-buffer    it submits by itself after 200 draws
 *   upload-submits  it submits at glBufferData
 *   slow-swap       a swap takes 20 ms
 *   no-fences       it fails to make fences
 *
 * At exit it prints what has happened since the first swap: the submits of draws outside a swap, the polls that
 * waited, and the waits for a fence that would have held the display's lock. */
#define _GNU_SOURCE
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define MS INT64_C(1000000)
enum { MOST_QUERIES = 4096, BUFFER_DRAWS = 200, CLOCK_LEAD = 123456789 };

static struct {
    int64_t ran_at;   /* 0 until it is submitted */
    int64_t after_ns; /* the work before it in its command buffer */
    bool is_queued;
} queries[MOST_QUERIES];
static int64_t queued_ns, busy_until;
static int queued_draws, width, swaps, submits, waiting_polls;
static atomic_int locking_waits;

static bool has(const char *habit)
{
    return strstr(getenv("VIRTUAL_GPU") ?: "", habit);
}

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 * MS + time.tv_nsec;
}

static void sleep_until(int64_t ns)
{
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){ns / (1000 * MS), ns % (1000 * MS)}, NULL);
}

static void submit(void)
{
    int64_t start = busy_until > now() ? busy_until : now();
    for (int i = 0; i < MOST_QUERIES; i++) {
        queries[i].ran_at = queries[i].is_queued ? start + queries[i].after_ns : queries[i].ran_at;
        queries[i].is_queued = false;
    }
    busy_until = start + queued_ns;
    submits += swaps > 0 && queued_draws > 0;
    queued_ns = queued_draws = 0;
}

void glViewport(GLint x, GLint y, GLsizei new_width, GLsizei height)
{
    width = new_width;
    NEXT(glViewport)(x, y, width, height);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count)
{
    if (NEXT(glIsEnabled)(GL_DEPTH_TEST))
        NEXT(glDrawArrays)(mode, first, count);
    else
        queued_ns += width > 100 ? 25 * MS : width == 100 ? 10 * MS : MS / 1000;
    if (++queued_draws == BUFFER_DRAWS && has("small-buffer"))
        submit();
}

void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    if (has("upload-submits"))
        submit();
    NEXT(glBufferData)(target, size, data, usage);
}

void glInvalidateFramebuffer(GLenum target, GLsizei count, const GLenum *attachments)
{
    (void)target, (void)count, (void)attachments;
    if (has("tiler") && queued_draws > 0)
        NEXT(glClear)(GL_DEPTH_BUFFER_BIT);
}

void glFlush(void)
{
    submit();
}

void glFinish(void)
{
    submit();
    sleep_until(busy_until);
}

void glQueryCounterEXT(GLuint query, GLenum target)
{
    (void)target;
    if (has("query-submits") && queued_draws > 0)
        submit();
    queries[query].after_ns = queued_ns;
    queries[query].is_queued = true;
}

void glGetQueryivEXT(GLenum target, GLenum name, GLint *value)
{
    *value = target == GL_TIMESTAMP_EXT && name == GL_QUERY_COUNTER_BITS_EXT ? 64 : 0;
}

void glGetQueryObjectui64vEXT(GLuint query, GLenum name, GLuint64 *ns)
{
    (void)name;
    if (queries[query].is_queued)
        submit();
    sleep_until(queries[query].ran_at);
    *ns = queries[query].ran_at + CLOCK_LEAD;
}

void glGetQueryObjectuivEXT(GLuint query, GLenum name, GLuint *is_available)
{
    (void)name;
    if (queries[query].is_queued)
        submit();
    if (has("waiting-poll") && now() < queries[query].ran_at) {
        waiting_polls += swaps > 0;
        sleep_until(queries[query].ran_at);
    }
    *is_available = now() >= queries[query].ran_at;
}

void glGetInteger64v(GLenum name, GLint64 *value)
{
    if (name == GL_TIMESTAMP_EXT)
        *value = now() + CLOCK_LEAD;
    else
        NEXT(glGetInteger64v)(name, value);
}

EGLSync eglCreateSyncKHR(EGLDisplay display, EGLenum type, const void *attributes)
{
    (void)display, (void)type, (void)attributes;
    submit();
    return has("no-fences") ? EGL_NO_SYNC : memcpy(malloc(sizeof busy_until), &busy_until, sizeof busy_until);
}

EGLSync eglCreateSync(EGLDisplay display, EGLenum type, const EGLAttrib *attributes)
{
    return eglCreateSyncKHR(display, type, attributes);
}

EGLint eglClientWaitSyncKHR(EGLDisplay display, EGLSync sync, EGLint flags, EGLTime timeout)
{
    (void)display, (void)flags;
    locking_waits += timeout > 0;
    if (timeout > 0)
        sleep_until(*(int64_t *)sync);
    return now() >= *(int64_t *)sync ? EGL_CONDITION_SATISFIED : EGL_TIMEOUT_EXPIRED;
}

EGLBoolean eglDestroySyncKHR(EGLDisplay display, EGLSync sync)
{
    (void)display;
    free(sync);
    return EGL_TRUE;
}

EGLBoolean eglDestroySync(EGLDisplay display, EGLSync sync)
{
    return eglDestroySyncKHR(display, sync);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface)
{
    static int64_t previous_frame_ends;
    (void)display, (void)surface;
    swaps++;
    queued_draws = 0;
    submit();
    sleep_until(has("slow-swap") ? now() + 20 * MS : previous_frame_ends);
    previous_frame_ends = busy_until;
    return EGL_TRUE;
}

__attribute__((destructor)) static void print_counts(void)
{
    if (swaps > 0)
        printf("submits=%d waiting_polls=%d locking_waits=%d\n", submits, waiting_polls, locking_waits);
}
