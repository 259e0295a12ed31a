#include "interposer/track/spill.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/array.h"

/* Regions come in powers of two and are used again, so that streaming does not grow the file. */
enum { SMALLEST_CLASS = 8, CLASSES = 64 };

static int fd = -1;
static uint64_t end;
static ARRAY(uint64_t) free_regions[CLASSES];

static int class_of(size_t size)
{
    int size_class = SMALLEST_CLASS;
    while (size_class < CLASSES - 1 && UINT64_C(1) << size_class < size)
        size_class++;
    return size_class;
}

static bool allocate(size_t size, uint64_t *offset)
{
    int size_class = class_of(size);
    if (free_regions[size_class].count) {
        *offset = free_regions[size_class].items[--free_regions[size_class].count];
        return true;
    }
    /* /tmp is often memory. */
    const char *const folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
    for (size_t i = 0; fd < 0 && i < LENGTH(folders); i++)
        fd = folders[i] ? open(folders[i], O_TMPFILE | O_RDWR | O_CLOEXEC, 0600) : -1;
    struct rlimit limit; /* passing it would raise SIGXFSZ */
    uint64_t new_end = end + (UINT64_C(1) << size_class);
    if (fd < 0 || getrlimit(RLIMIT_FSIZE, &limit) != 0 || new_end > limit.rlim_cur || ftruncate(fd, new_end) != 0)
        return false;
    *offset = end;
    end = new_end;
    return true;
}

void spill_finish(struct spill *spill)
{
    if (spill->size)
        *array_add(&free_regions[class_of(spill->size)]) = spill->offset;
    *spill = (struct spill){0};
}

void spill_set(struct spill *spill, const void *data, size_t size)
{
    spill_finish(spill);
    spill->valid = size == 0 || allocate(size, &spill->offset);
    spill->size = spill->valid ? size : 0;
    if (data)
        spill_write(spill, 0, data, size);
}

static bool holds(const struct spill *spill, size_t offset, size_t size)
{
    return spill->valid && offset <= spill->size && size <= spill->size - offset;
}

void spill_write(struct spill *spill, size_t offset, const void *data, size_t size)
{
    spill->valid =
        holds(spill, offset, size) && (size == 0 || pwrite(fd, data, size, spill->offset + offset) == (ssize_t)size);
}

bool spill_read(const struct spill *spill, size_t offset, size_t size, void *out)
{
    return holds(spill, offset, size) && (size == 0 || pread(fd, out, size, spill->offset + offset) == (ssize_t)size);
}

void spill_reset_in_child(void)
{
    if (fd >= 0)
        close(fd);
    fd = -1;
    end = 0;
    for (int size_class = 0; size_class < CLASSES; size_class++)
        array_finish(&free_regions[size_class]);
}
