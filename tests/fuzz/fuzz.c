#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "common/base/files.h"
#include "common/format/file.h"

#define SEPARATOR "CHUNK"

const char *fuzz_plain_file(const void *data, size_t size)
{
    static int fd;
    static char path[32];
    if (!fd)
        snprintf(path, sizeof path, "/proc/self/fd/%d", fd = memfd_create("input", 0));
    if (ftruncate(fd, 0) != 0 || pwrite(fd, data, size, 0) != (ssize_t)size)
        abort();
    return path;
}

static void append_chunk(struct bytes *file, uint32_t index, const uint8_t *start, size_t size)
{
    struct chunk_header header = {start[0], start[1], index, size - 2, size - 2, hash_bytes(start + 2, size - 2), 0};
    if (header.coding != CODING_PLAIN)
        header.size = ZSTD_getFrameContentSize(start + 2, size - 2) % (1 << 20);
    header.checksum = hash_bytes(&header, offsetof(struct chunk_header, checksum));
    bytes_append(file, &header, sizeof header);
    bytes_append(file, start + 2, size - 2);
    bytes_append(file, (uint8_t[CHUNK_ALIGNMENT]){0}, chunk_padding(size - 2));
}

const char *fuzz_glspy_file(const uint8_t *data, size_t size)
{
    struct file_header header = {.magic = FILE_MAGIC, .version = FILE_VERSION};
    if (size >= sizeof header.magic && memcmp(data, header.magic, sizeof header.magic) == 0)
        return fuzz_plain_file(data, size);
    struct bytes file = {0};
    uint32_t count = 0;
    header.checksum = (uint32_t)hash_bytes(&header, offsetof(struct file_header, checksum));
    bytes_append(&file, &header, sizeof header);
    for (size_t at = 0; at < size;) {
        const uint8_t *next = memmem(data + at, size - at, SEPARATOR, strlen(SEPARATOR));
        size_t length = next ? (size_t)(next - data) - at : size - at;
        if (length >= 2)
            append_chunk(&file, count++, data + at, length);
        at += length + strlen(SEPARATOR);
    }
    const char *path = fuzz_plain_file(file.data, file.size);
    bytes_finish(&file);
    return path;
}
