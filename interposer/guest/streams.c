#include "interposer/guest/streams.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <unistd.h>

#include "common/base/array.h"
#include "common/base/clock.h"
#include "common/base/files.h"
#include "interposer/loader/driver.h"

/* glibc's list of open streams. fflush(NULL) walks it too, but waits for each stream's lock, which a thread that reads
 * from a terminal holds for ever. */
extern FILE *_IO_list_all;

void streams_flush_stdio(void)
{
    for (FILE *stream = _IO_list_all; stream; stream = stream->_chain) {
        if (ftrylockfile(stream) != 0)
            continue;
        if (__fwriting(stream) && __fpending(stream) > 0)
            fflush_unlocked(stream);
        funlockfile(stream);
    }
}

/* libstdc++ keeps no list of its file buffers. But each opens its file as a FILE, which it then uses only for the
 * descriptor, so the buffer is found by looking for that pointer in memory. This layout is part of the library's ABI.
 */
struct filebuf {
    const struct {
        void *destructors[2], *imbue, *setbuf, *seekoff, *seekpos;
        int (*sync)(struct filebuf *);
    } * functions;
    void *areas[6], *locale;
    pthread_mutex_t unused_lock;
    FILE *file;
};

enum { LARGEST_REGION = 1 << 30, PIECE_WORDS = 8192 };
#define SEARCH_TIME_NS (NS_PER_SECOND / 2)

struct search {
    ARRAY(FILE *) files; /* whose buffer has yet to be found */
    int memory;          /* reading through this cannot crash, whatever other threads unmap */
    uintptr_t *piece;
    int64_t deadline_ns;
};

static bool peek(const struct search *search, uintptr_t address, void *out, size_t size)
{
    return pread(search->memory, out, size, (off_t)address) == (ssize_t)size;
}

/* By its run-time type, which lies just before its table of functions and has its name in its second word. */
static bool is_filebuf(const struct search *search, uintptr_t address)
{
    static const char start[] = "St13basic_filebufI";
    uintptr_t functions, type, name;
    char text[sizeof start - 1];
    return peek(search, address, &functions, sizeof functions) &&
           peek(search, functions - sizeof type, &type, sizeof type) &&
           peek(search, type + sizeof name, &name, sizeof name) && peek(search, name, text, sizeof text) &&
           memcmp(text, start, sizeof text) == 0;
}

static void consider(struct search *search, uintptr_t place, uintptr_t value)
{
    uintptr_t address = place - offsetof(struct filebuf, file);
    array_for_each(file, &search->files) {
        if ((uintptr_t)*file != value || !is_filebuf(search, address))
            continue;
        struct filebuf *buffer = (struct filebuf *)address;
        buffer->functions->sync(buffer);
        *file = search->files.items[--search->files.count];
        return;
    }
}

static void search_region(struct search *search, uintptr_t start, uintptr_t end)
{
    const size_t step = PIECE_WORDS * sizeof *search->piece;
    for (uintptr_t at = start; at < end && search->files.count && clock_now_ns() < search->deadline_ns; at += step) {
        size_t size = end - at < step ? end - at : step;
        if (!peek(search, at, search->piece, size))
            continue;
        for (size_t i = 0; i < size / sizeof *search->piece; i++) {
            uintptr_t place = at + i * sizeof *search->piece;
            bool is_our_copy = place - (uintptr_t)search->piece < step;
            if (search->piece[i] && !is_our_copy)
                consider(search, place, search->piece[i]);
        }
    }
}

/* The likeliest places come first: the main thread's stack, then the program's variables and its heap. */
static void search_memory(struct search *search)
{
    struct bytes maps = {0};
    file_read("/proc/self/maps", &maps);
    for (int pass = 0; pass < 2; pass++) {
        for (char *line = bytes_text(&maps), *end, *rest; (end = strchr(line, '\n')); line = end + 1) {
            uintptr_t low = strtoull(line, &rest, 16), high = strtoull(rest + 1, &rest, 16);
            bool is_stack = memmem(rest, end - rest, "[stack]", strlen("[stack]"));
            bool is_device = memmem(rest, end - rest, " /dev/", strlen(" /dev/"));
            if (strncmp(rest, " rw-p", 5) == 0 && is_stack == (pass == 0) && !is_device && high - low <= LARGEST_REGION)
                search_region(search, low, high);
        }
    }
    bytes_finish(&maps);
}

void streams_flush_cxx(void)
{
    void *(*flush)(void *stream) = real_dlsym(RTLD_DEFAULT, "_ZNSo5flushEv");
    void **standard_output = real_dlsym(RTLD_DEFAULT, "_ZSt4cout");
    if (flush && standard_output && *standard_output) /* it is all zeros until it has been constructed */
        flush(standard_output);

    struct search search = {.deadline_ns = clock_now_ns() + SEARCH_TIME_NS};
    for (FILE *stream = _IO_list_all; stream; stream = stream->_chain)
        if (stream != stdout && stream != stderr && __fwritable(stream) && __fbufsize(stream) <= 1)
            *array_add(&search.files) = stream;
    if (search.files.count && (search.memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC)) >= 0) {
        search.piece = NEW_ARRAY(uintptr_t, PIECE_WORDS);
        search_memory(&search);
        free(search.piece);
        close(search.memory);
    }
    array_finish(&search.files);
}
