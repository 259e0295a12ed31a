#include "interposer/track/spill.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/files.h"
#include "common/base/message.h"
#include "common/guest/descriptor.h"

/* Regions come in powers of two and are used again, so that streaming does not grow the file. */
enum { SMALLEST_CLASS = 8, CLASSES = 64 };

static struct descriptor file;
/* A page of the file that is never touched. It keeps the file alive if the program closes our descriptor. */
static void *anchor;
static bool is_lost;
static uint64_t end;
static ARRAY(uint64_t) free_regions[CLASSES];

static int class_of(size_t size)
{
    int size_class = SMALLEST_CLASS;
    while (size_class < CLASSES - 1 && UINT64_C(1) << size_class < size)
        size_class++;
    return size_class;
}

static void close_file(void)
{
    descriptor_close(&file);
    if (anchor)
        munmap(anchor, 1);
    anchor = NULL;
}

static bool open_file(void)
{
    /* /tmp is often memory. */
    const char *const folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
    for (size_t i = 0; !file.is_held && i < LENGTH(folders); i++)
        descriptor_adopt(&file, folders[i] ? open(folders[i], O_TMPFILE | O_RDWR | O_CLOEXEC, 0600) : -1);
    void *page = file.is_held ? mmap(NULL, 1, PROT_READ, MAP_SHARED, file.fd, 0) : MAP_FAILED;
    anchor = page == MAP_FAILED ? NULL : page;
    return file.is_held;
}

/* A mapping cannot give a descriptor back, but it can grow over the whole file, which is then copied to a new one. */
static void rescue_file(void)
{
    void *whole = anchor && end <= SIZE_MAX ? mremap(anchor, 1, end ?: 1, MREMAP_MAYMOVE) : MAP_FAILED;
    if (whole != MAP_FAILED)
        anchor = NULL;
    close_file();
    is_lost = whole == MAP_FAILED || !open_file() || !file_write_all(file.fd, whole, end);
    if (whole != MAP_FAILED)
        munmap(whole, end ?: 1);
    if (is_lost)
        message("the program has closed or sealed off the file in which glspy keeps data that the driver cannot give "
                "back; a capture will mark such data as missing");
}

/* Returns -1 if there is no file to be had. */
static int spill_descriptor(void)
{
    int fd = is_lost ? -1 : descriptor_get(&file);
    if (fd >= 0 || is_lost)
        return fd;
    if (file.is_held)
        rescue_file();
    else
        open_file();
    return is_lost ? -1 : descriptor_get(&file);
}

static bool allocate(size_t size, uint64_t *offset)
{
    int size_class = class_of(size);
    if (free_regions[size_class].count) {
        *offset = free_regions[size_class].items[--free_regions[size_class].count];
        return true;
    }
    int fd = spill_descriptor();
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
    spill->valid = holds(spill, offset, size) &&
                   (size == 0 || pwrite(spill_descriptor(), data, size, spill->offset + offset) == (ssize_t)size);
}

bool spill_read(const struct spill *spill, size_t offset, size_t size, void *out)
{
    return holds(spill, offset, size) &&
           (size == 0 || pread(spill_descriptor(), out, size, spill->offset + offset) == (ssize_t)size);
}

void spill_reset_in_child(void)
{
    close_file();
    is_lost = false;
    end = 0;
    for (int size_class = 0; size_class < CLASSES; size_class++)
        array_finish(&free_regions[size_class]);
}
