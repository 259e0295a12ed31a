#include "interposer/control/status.h"

#include <sys/mman.h>

#include "common/base/files.h"
#include "common/guest/descriptor.h"

/* A file in memory, since a store to a mapped file on a disk can wait for that disk. */
static struct descriptor file;
static struct posted_status *posted;

void status_open(void)
{
    if (descriptor_get(&file) >= 0)
        return;
    status_close();
    if (!descriptor_adopt(&file, memfd_create(POSTED_STATUS_NAME, MFD_CLOEXEC)))
        return;
    void *mapping = file_write_all(file.fd, &(struct posted_status){0}, sizeof *posted)
                        ? mmap(NULL, sizeof *posted, PROT_READ | PROT_WRITE, MAP_SHARED, file.fd, 0)
                        : MAP_FAILED;
    posted = mapping == MAP_FAILED ? NULL : mapping;
}

void status_post(const struct posted_status *status)
{
    if (posted)
        *posted = *status;
}

void status_close(void)
{
    descriptor_close(&file);
    if (posted)
        munmap(posted, sizeof *posted);
    posted = NULL;
}
