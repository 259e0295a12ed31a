/* Tracks which binary is mapped at each address of a process. */
#include "profiler/record/parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/base/hash.h"

#define DELETED " (deleted)"

static bool is_anonymous(const char *path)
{
    static const char *const prefixes[] = {"//anon", "/memfd:", "/dev/zero", "/SYSV", "/anon_hugepage"};
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return path[0] != '/' && strcmp(path, VDSO_PATH) != 0;
}

static const struct binary *jit_binary(struct recorder *recorder, struct space *space)
{
    if (space->jit)
        return space->jit;
    space->jit = NEW(struct binary);
    space->jit->module = profile_add_module(recorder->profile, &(struct module_identity){.path = "[JIT]"});
    recorder->profile->modules.items[space->jit->module].jit_pid = space->pid;
    map_put(&recorder->binaries, hash_pair(0, space->process), space->jit);
    return space->jit;
}

/* Finds the mapped file, even if the process has its own root or the file was replaced. The caller frees the path. */
static char *find_mapped_file(pid_t pid, const struct mapped_file *file, struct stat *status)
{
    /* On overlayfs, perf and stat report different inodes. There we trust a file that has not changed recently. */
    enum { NEW_FOR_S = 2 };
    char *paths[] = {text_format("/proc/%d/root%s", pid, file->path), text_copy(file->path),
                     text_format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, pid, file->start, file->end),
                     text_format("/proc/%d/exe", pid)};
    char *found = NULL;
    for (size_t i = 0; i < LENGTH(paths) && !found; i++)
        if (stat(paths[i], status) == 0 && status->st_ino == file->inode)
            found = text_copy(paths[i]);
    for (size_t i = 0; i < 2 && !found; i++)
        if (stat(paths[i], status) == 0 && status->st_ctime + NEW_FOR_S < time(NULL))
            found = text_copy(paths[i]);
    for (size_t i = 0; i < LENGTH(paths); i++)
        free(paths[i]);
    return found;
}

static const struct binary *file_binary(struct recorder *recorder, pid_t pid, const struct mapped_file *file)
{
    struct stat status = {0};
    char *found = file->path[0] == '/' ? find_mapped_file(pid, file, &status) : text_copy(file->path);
    int64_t modified_ns = found ? status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec : 0;
    uint64_t key = hash_pair(hash_pair(hash_text(file->path), file->inode), modified_ns);
    struct binary *binary = map_get(&recorder->binaries, key);
    if (!binary) {
        struct module_identity identity = {.path = text_copy(file->path)};
        char *mark = strstr(identity.path, DELETED);
        if (mark && !mark[strlen(DELETED)])
            *mark = '\0';
        binary = NEW(struct binary);
        if (found && (binary->image = image_open(found)))
            image_identify(binary->image, &identity);
        binary->module = profile_add_module(recorder->profile, &identity);
        map_put(&recorder->binaries, key, binary);
        free(identity.path);
    }
    free(found);
    return binary;
}

static void insert(struct space *space, size_t place, struct mapping mapping)
{
    (void)array_add(&space->mappings);
    struct mapping *at = space->mappings.items + place;
    memmove(at + 1, at, (space->mappings.count - 1 - place) * sizeof *at);
    *at = mapping;
}

/* Removes a range of addresses, and returns the index at which a mapping for that range belongs. */
static size_t unmap(struct space *space, uint64_t start, uint64_t end)
{
    size_t first = array_count_up_to(&space->mappings, end, start);
    if (first < space->mappings.count && space->mappings.items[first].start < start) {
        insert(space, first, space->mappings.items[first]);
        space->mappings.items[first++].end = start;
    }
    size_t after = array_count_up_to(&space->mappings, end, end);
    struct mapping *items = space->mappings.items;
    if (after < space->mappings.count)
        items[after].start = MAX(items[after].start, end);
    if (after > first)
        memmove(items + first, items + after, (space->mappings.count - after) * sizeof *items);
    space->mappings.count -= after - first;
    return first;
}

void space_map(struct recorder *recorder, struct space *space, const struct mapped_file *file)
{
    struct mapping mapping = {.start = file->start, .end = file->end};
    if (file->start >= file->end)
        return;
    if (is_anonymous(file->path)) {
        mapping.binary = jit_binary(recorder, space);
    } else {
        uint64_t address = file->offset;
        mapping.binary = file_binary(recorder, space->pid, file);
        if (mapping.binary->image)
            image_address_of(mapping.binary->image, file->offset, &address);
        mapping.bias = file->start - address;
    }
    space->revision++;
    insert(space, unmap(space, mapping.start, mapping.end), mapping);
}

const struct mapping *space_find(const struct space *space, uint64_t address)
{
    size_t after = array_count_up_to(&space->mappings, start, address);
    return after && address < space->mappings.items[after - 1].end ? &space->mappings.items[after - 1] : NULL;
}

/* Each line is "start-end rwxp offset device inode path". */
void space_add_maps(struct recorder *recorder, struct space *space, char *text)
{
    for (char *line, *at; (line = strsep(&text, "\n"));) {
        struct mapped_file file = {.start = strtoull(line, &at, 16)};
        file.end = *at == '-' ? strtoull(at + 1, &at, 16) : 0;
        if (strlen(at) < strlen(" rwxp ") || at[strlen(" rw")] != 'x')
            continue;
        file.offset = strtoull(at + strlen(" rwxp"), &at, 16);
        at += strspn(at, " ");
        file.inode = strtoull(at + strcspn(at, " "), &at, 10);
        file.path = at + strspn(at, " ");
        if (!space_find(space, file.start) || !space_find(space, file.end - 1))
            space_map(recorder, space, &file);
    }
}

void space_read_maps(struct recorder *recorder, struct space *space)
{
    char path[32];
    struct bytes text = {0};
    snprintf(path, sizeof path, "/proc/%d/maps", space->pid);
    space->round_of_maps = recorder->round;
    if (file_read(path, &text))
        space_add_maps(recorder, space, bytes_text(&text));
    bytes_finish(&text);
}

const struct mapping *space_look_up(struct recorder *recorder, struct space *space, uint64_t address)
{
    const struct mapping *mapping = space_find(space, address);
    if (mapping || space->round_of_maps == recorder->round)
        return mapping;
    space_read_maps(recorder, space);
    return space_find(space, address);
}

uint32_t space_location(struct recorder *recorder, struct space *space, uint64_t address)
{
    const struct mapping *mapping = space_look_up(recorder, space, address);
    return mapping ? profile_location(recorder->profile, mapping->binary->module, address - mapping->bias)
                   : LOCATION_UNKNOWN;
}

/* A module's data is mapped after its code, so the nearest code mapping below the address gives the module. */
void space_note_variable(struct recorder *recorder, struct space *space, uint64_t address)
{
    size_t after = array_count_up_to(&space->mappings, start, address);
    const struct mapping *code = after ? &space->mappings.items[after - 1] : NULL;
    if (code && code->binary->image && image_holds(code->binary->image, address - code->bias) &&
        !map_put(&space->variables, address, space))
        *array_add(&recorder->profile->variables) = (struct profile_variable){.process = space->process,
                                                                              .module = code->binary->module,
                                                                              .address = address,
                                                                              .offset = address - code->bias};
}

static void destroy_binary(void *binary)
{
    image_close(((struct binary *)binary)->image);
    free(binary);
}

void binaries_finish(struct recorder *recorder)
{
    map_finish(&recorder->binaries, destroy_binary);
}
