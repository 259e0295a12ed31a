/* The kernel's side of page flips, below the real libdrm. The device is a pipe, whose write end a program gives as the
 * flip's user data. Each flip takes 50 ms. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* From the kernel's drm.h and drm_mode.h. */
struct page_flip {
    uint32_t crtc, framebuffer, flags, reserved;
    uint64_t user;
};
struct atomic_commit {
    uint32_t flags, object_count;
    uint64_t objects, property_counts, properties, values, reserved, user;
};
struct flip_event {
    uint32_t type, length;
    uint64_t user;
    uint32_t seconds, microseconds, sequence, crtc;
};
#define IOCTL_PAGE_FLIP _IOWR('d', 0xb0, struct page_flip)
#define IOCTL_ATOMIC _IOWR('d', 0xbc, struct atomic_commit)
enum { WANTS_EVENT = 1, FLIP_COMPLETE = 2, CRTC = 7, FLIP_US = 50000 };

static void *complete_flip(void *user)
{
    struct flip_event event = {FLIP_COMPLETE, sizeof event, (uintptr_t)user, .crtc = CRTC};
    usleep(FLIP_US);
    if (write((int)event.user, &event, sizeof event) != sizeof event)
        abort();
    return NULL;
}

static int flip(uint32_t flags, uint64_t user)
{
    pthread_t display;
    if (!(flags & WANTS_EVENT))
        return usleep(FLIP_US);
    return pthread_create(&display, NULL, complete_flip, (void *)(uintptr_t)user) || pthread_detach(display);
}

int ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    void *data = va_arg(arguments, void *);
    va_end(arguments);
    if (request == IOCTL_PAGE_FLIP)
        return flip(((struct page_flip *)data)->flags, ((struct page_flip *)data)->user);
    if (request == IOCTL_ATOMIC)
        return flip(((struct atomic_commit *)data)->flags, ((struct atomic_commit *)data)->user);
    return ((__typeof__(ioctl) *)dlsym(RTLD_NEXT, "ioctl"))(fd, request, data);
}
