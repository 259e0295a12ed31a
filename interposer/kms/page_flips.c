#include "interposer/kms/page_flips.h"

#include <errno.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

#include "interposer/loader/driver.h"
#include "interposer/loader/lookups.h"
#include "interposer/timing/thread_time.h"

/* From the kernel's drm_mode.h. */
enum { DRM_MODE_PAGE_FLIP_EVENT = 0x1, DRM_MODE_ATOMIC_TEST_ONLY = 0x100 };

/* libdrm's drmEventContext, of which a program has only the fields of its version. */
struct event_context {
    int version;
    void (*on_vblank)(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, void *user);
    void (*on_flip)(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, void *user); /* version 2 */
    void (*on_flip_of_crtc)(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, unsigned crtc,
                            void *user);                                        /* version 3 */
    void (*on_sequence)(int fd, uint64_t sequence, uint64_t ns, uint64_t user); /* version 4 */
};
enum { LATEST_EVENT_VERSION = 4 };

static atomic_bool flips_pages;
static atomic_int flip_descriptor, flips_due;

bool program_flips_pages(void)
{
    return atomic_load_explicit(&flips_pages, memory_order_relaxed);
}

int page_flip_descriptor(void)
{
    return flips_due > 0 ? flip_descriptor : -1;
}

static void end_display_wait(int64_t start_ns)
{
    int saved_errno = errno;
    wait_end(WAIT_SWAP, start_ns);
    errno = saved_errno;
}

#define HOOK(result, name, ...)           \
    SHIM_EXPORT result name(__VA_ARGS__); \
    static void *real_##name;             \
    WINDOW_HOOK_AT(name, real_##name);    \
    SHIM_EXPORT result name(__VA_ARGS__)

#define REAL(name) ((__typeof__(&(name)))driver_window_function(&real_##name, #name))

/* Calls the real function, which may block until the display is ready, or gives `failure` if there is none. */
#define CALL_AND_WAIT(failure, name, ...)                                     \
    ({                                                                        \
        __typeof__(&(name)) real_ = REAL(name);                               \
        int64_t start_ = wait_begin();                                        \
        __typeof__(failure) result_ = real_ ? real_(__VA_ARGS__) : (failure); \
        end_display_wait(start_);                                             \
        result_;                                                              \
    })

static int note_flip(int result, int fd, uint32_t flags)
{
    if (result != 0 || (flags & DRM_MODE_ATOMIC_TEST_ONLY))
        return result;
    flips_pages = true;
    flip_descriptor = fd;
    flips_due += (flags & DRM_MODE_PAGE_FLIP_EVENT) != 0;
    return result;
}

HOOK(void *, gbm_surface_lock_front_buffer, void *surface)
{
    flips_pages = true;
    return CALL_AND_WAIT(NULL, gbm_surface_lock_front_buffer, surface);
}

HOOK(int, drmModePageFlip, int fd, uint32_t crtc, uint32_t framebuffer, uint32_t flags, void *user)
{
    return note_flip(CALL_AND_WAIT(-ENOSYS, drmModePageFlip, fd, crtc, framebuffer, flags, user), fd, flags);
}

HOOK(int, drmModePageFlipTarget, int fd, uint32_t crtc, uint32_t framebuffer, uint32_t flags, void *user,
     uint32_t vblank)
{
    return note_flip(CALL_AND_WAIT(-ENOSYS, drmModePageFlipTarget, fd, crtc, framebuffer, flags, user, vblank), fd,
                     flags);
}

HOOK(int, drmModeAtomicCommit, int fd, void *request, uint32_t flags, void *user)
{
    return note_flip(CALL_AND_WAIT(-ENOSYS, drmModeAtomicCommit, fd, request, flags, user), fd, flags);
}

HOOK(int, drmModeSetCrtc, int fd, uint32_t crtc, uint32_t framebuffer, uint32_t x, uint32_t y, uint32_t *connectors,
     int count, void *mode)
{
    return CALL_AND_WAIT(-ENOSYS, drmModeSetCrtc, fd, crtc, framebuffer, x, y, connectors, count, mode);
}

HOOK(int, drmWaitVBlank, int fd, void *vblank)
{
    return CALL_AND_WAIT(-1, drmWaitVBlank, fd, vblank);
}

/* drmHandleEvent blocks until an event comes, and then calls the program's handlers, which may draw a whole frame. So
 * handlers of ours stand in front of them, and end the wait. */
static SHIM_THREAD_LOCAL struct handling {
    struct event_context handlers; /* the program's */
    int64_t waits_since_ns;        /* 0 once the wait is over */
} handling;

static void stop_waiting(void)
{
    if (handling.waits_since_ns)
        end_display_wait(handling.waits_since_ns);
    handling.waits_since_ns = 0;
}

static void on_vblank(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, void *user)
{
    stop_waiting();
    if (handling.handlers.on_vblank)
        handling.handlers.on_vblank(fd, sequence, seconds, microseconds, user);
}

/* An atomic commit sends an event for each CRTC that it changes, so there can be more events than flips. */
static void note_flip_done(void)
{
    stop_waiting();
    int due = flips_due;
    while (due > 0 && !atomic_compare_exchange_weak(&flips_due, &due, due - 1))
        continue;
}

static void on_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, void *user)
{
    note_flip_done();
    if (handling.handlers.on_flip)
        handling.handlers.on_flip(fd, sequence, seconds, microseconds, user);
}

static void on_flip_of_crtc(int fd, unsigned sequence, unsigned seconds, unsigned microseconds, unsigned crtc,
                            void *user)
{
    note_flip_done();
    handling.handlers.on_flip_of_crtc(fd, sequence, seconds, microseconds, crtc, user);
}

static void on_sequence(int fd, uint64_t sequence, uint64_t ns, uint64_t user)
{
    stop_waiting();
    if (handling.handlers.on_sequence)
        handling.handlers.on_sequence(fd, sequence, ns, user);
}

HOOK(int, drmHandleEvent, int fd, struct event_context *context)
{
    __typeof__(&drmHandleEvent) real = REAL(drmHandleEvent);
    if (!real)
        return -1;
    if (!context || context->version < 1 || context->version > LATEST_EVENT_VERSION)
        return real(fd, context);
    struct handling outer = handling;
    handling = (struct handling){.waits_since_ns = wait_begin()};
    memcpy(&handling.handlers, context, offsetof(struct event_context, on_vblank) + context->version * sizeof(void *));
    int result =
        real(fd, &(struct event_context){LATEST_EVENT_VERSION, on_vblank, on_flip,
                                         handling.handlers.on_flip_of_crtc ? on_flip_of_crtc : NULL, on_sequence});
    stop_waiting();
    handling = outer;
    return result;
}
