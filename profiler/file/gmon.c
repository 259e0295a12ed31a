#include "profiler/file/gmon.h"

#include <elf.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/gmon_out.h>

#include "common/base/clock.h"
#include "common/base/files.h"
#include "common/symbols/image.h"
#include "profiler/symbols/symbolize.h"

enum {
    TEXT_ROUNDING = 16,   /* glibc rounds the ends of the histogram's range to at most this */
    LATEST_HOOK = 256,    /* a function calls mcount within this many bytes of its start */
    DEEPEST_ESTIMATE = 64 /* the most frames in an estimated stack */
};

struct bin {
    uint32_t location, ticks;
};

struct gmon {
    const char *path, *program;
    struct profile *profile;
    uint32_t module;
    struct module_symbols *symbols;
    const struct image *image;
    size_t word_size;
    ARRAY(struct bin) bins;
};

bool gmon_is_in(const char *path)
{
    char cookie[sizeof GMON_MAGIC] = "";
    FILE *file = file_is_regular(path) ? fopen(path, "re") : NULL;
    bool is_gmon = file && fread(cookie, strlen(GMON_MAGIC), 1, file) == 1 && strcmp(cookie, GMON_MAGIC) == 0;
    if (file)
        fclose(file);
    return is_gmon;
}

static bool fail_other_build(const struct gmon *gmon, const char *sign, uint64_t address, struct error *error)
{
    return fail(error,
                "%s was not written by this build of %s: %s at 0x%" PRIx64 "; run the program again, or give the "
                "one that wrote it",
                gmon->path, gmon->program, sign, address);
}

static bool take_histogram(struct gmon *gmon, struct reader *reader, struct error *error)
{
    uint64_t low = reader_integer(reader, gmon->word_size), high = reader_integer(reader, gmon->word_size);
    uint64_t count = reader_integer(reader, sizeof(uint32_t)), rate = reader_integer(reader, sizeof(uint32_t));
    reader_take(reader, sizeof((struct gmon_hist_hdr){0}.dimen) + 1);
    struct code_range code = image_code_range(gmon->image);
    /* With old linkers, constants follow the code in its segment. */
    bool ends_with_code = high + TEXT_ROUNDING > code.end ? high <= code.end + TEXT_ROUNDING
                                                          : !module_symbols_extent(gmon->symbols, high).end;
    if (!reader->failed && (low >= high || !ends_with_code || !image_holds(gmon->image, high - TEXT_ROUNDING)))
        return fail_other_build(gmon, "its code ended", high, error);
    reader->failed |= rate == 0 || rate > NS_PER_SECOND || count == 0;
    if (reader->failed)
        return true;
    gmon->profile->run.period_ns = NS_PER_SECOND / (int64_t)rate;
    /* Compute profil's scale exactly as glibc's __monstartup does, in single precision. */
    uint64_t scale = 2 * count < high - low ? (uint64_t)((float)(2 * count) / (float)(high - low) * 0x10000) : 0x10000;
    for (uint64_t i = 0; i < count && scale && !reader->failed; i++) {
        uint32_t ticks = (uint32_t)reader_integer(reader, sizeof(uint16_t));
        uint64_t address = low + (2 * i + 1) * 0x10000 / scale;
        if (ticks)
            *array_add(&gmon->bins) = (struct bin){profile_location(gmon->profile, gmon->module, address), ticks};
    }
    return true;
}

/* glibc rounds the caller's address down, so only its function is known. */
static uint32_t function_location(struct gmon *gmon, uint64_t address)
{
    struct code_range extent = module_symbols_extent(gmon->symbols, address);
    return profile_location(gmon->profile, gmon->module, extent.end ? extent.start : address);
}

/* Finds the call instruction. `from` was rounded down, so it may lie in the previous function or in padding. */
static uint64_t find_call(const struct gmon *gmon, uint64_t from, uint64_t callee)
{
    for (uint64_t end = from; end < from + 2 * gmon->word_size; end++)
        if (image_call_target(gmon->image, end) == callee)
            return end - 1;
    for (uint64_t end = from; end < from + 2 * gmon->word_size; end++)
        if (image_call_before(gmon->image, end) != NOT_A_CALL)
            return end - 1;
    return from;
}

static bool take_arc(struct gmon *gmon, struct reader *reader, struct error *error)
{
    uint64_t from = reader_integer(reader, gmon->word_size), site = reader_integer(reader, gmon->word_size);
    uint64_t count = reader_integer(reader, sizeof(uint32_t));
    struct code_range callee = module_symbols_extent(gmon->symbols, site);
    if (reader->failed)
        return true;
    bool knows_calls = image_machine(gmon->image) == EM_X86_64 || image_machine(gmon->image) == EM_AARCH64;
    if (!callee.end || site - callee.start > LATEST_HOOK ||
        (knows_calls && image_call_before(gmon->image, site) == NOT_A_CALL))
        return fail_other_build(gmon, "it counts calls, but no function is", site, error);
    uint32_t location = function_location(gmon, site);
    uint32_t caller = function_location(gmon, knows_calls ? find_call(gmon, from, callee.start) : from);
    *array_add(&gmon->profile->arcs) =
        (struct arc){.callee = location, .site = location, .from = caller, .count = count};
    return true;
}

static bool take_records(struct gmon *gmon, struct reader *reader, struct error *error)
{
    reader_take(reader, strlen(GMON_MAGIC));
    uint64_t version = reader_integer(reader, sizeof(uint32_t));
    reader_take(reader, sizeof((struct gmon_hdr){0}.spare));
    if (!reader->failed && version != GMON_VERSION)
        return fail(error,
                    "%s has version %" PRIu64 " or another byte order; only glibc's little-endian version 1 is read",
                    gmon->path, version);
    while (reader_has_more(reader)) {
        uint64_t tag = reader_integer(reader, 1);
        if (tag == GMON_TAG_BB_COUNT)
            reader_take(reader, reader_integer(reader, sizeof(uint32_t)) * 2 * gmon->word_size);
        else if (tag != GMON_TAG_TIME_HIST && tag != GMON_TAG_CG_ARC)
            reader->failed = true;
        else if (!(tag == GMON_TAG_CG_ARC ? take_arc : take_histogram)(gmon, reader, error))
            return false;
    }
    return (!reader->failed && gmon->profile->run.period_ns) ||
           fail(error, "%s is cut off or damaged near byte %zu; run the program again", gmon->path, reader->at);
}

DEFINE_ORDER_BY(by_callee, struct arc, callee)

static bool is_among(const uint32_t *locations, size_t count, uint32_t location)
{
    while (count > 0 && locations[count - 1] != location)
        count--;
    return count > 0;
}

/* Picks a random caller of the path's last function, weighted by calls, among those not yet on the path; or 0. */
static uint32_t pick_caller(const struct profile *profile, const uint32_t *path, size_t depth, unsigned short seed[3])
{
    uint32_t chosen = 0;
    double calls = 0;
    for (size_t i = array_count_up_to(&profile->arcs, callee, path[depth - 1]);
         i-- > 0 && profile->arcs.items[i].callee == path[depth - 1];) {
        const struct arc *arc = &profile->arcs.items[i];
        if (!is_among(path, depth, arc->from) && erand48(seed) * (calls += (double)arc->count) < (double)arc->count)
            chosen = arc->from;
    }
    return chosen;
}

/* gmon.out has no stacks, so estimate them with gprof's assumption that all calls of a function cost the same. */
static void estimate_stacks(struct gmon *gmon)
{
    enum { STACKS_PER_BIN = 64 };
    struct profile *profile = gmon->profile;
    unsigned short seed[3] = {0};
    array_sort(&profile->arcs, by_callee);
    array_for_each(bin, &gmon->bins) {
        for (uint32_t left = bin->ticks, stacks = MIN(left, STACKS_PER_BIN); left > 0; stacks--) {
            uint32_t path[DEEPEST_ESTIMATE] = {
                function_location(gmon, profile->locations.items[bin->location].address)};
            uint32_t depth = 1, node = 0, weight = left / stacks;
            while (depth < DEEPEST_ESTIMATE && (path[depth] = pick_caller(profile, path, depth, seed)))
                depth++;
            for (path[0] = bin->location; depth > 0;)
                node = profile_node(profile, node, path[--depth]);
            *array_add(&profile->samples) = (struct sample){.node = node, .weight = weight};
            profile->run.length_ns += weight * profile->run.period_ns;
            left -= weight;
        }
    }
}

static bool open_program(struct gmon *gmon, struct places *places, struct error *error)
{
    struct profile *profile = gmon->profile;
    struct image *image = image_open(gmon->program);
    if (!image)
        return fail(error, "%s is missing or no executable; give the program that wrote %s", gmon->program, gmon->path);
    struct module_identity identity = {.path = path_absolute(gmon->program)};
    image_identify(image, &identity);
    gmon->word_size = image_word_size(image);
    image_close(image);
    gmon->module = profile_add_module(profile, &identity);
    free(identity.path);
    uint32_t name = profile_string(profile, basename(gmon->program));
    *array_add(&profile->processes) = (struct process){.name = name};
    *array_add(&profile->threads) = (struct thread){.name = name};
    profile->run = (struct run){.command = name, .method = METHOD_GMON, .cores = 1, .has_counts = true};
    places_add_remembered(places);
    gmon->symbols = places_open(places, profile, &profile->modules.items[gmon->module]);
    return (gmon->image = module_symbols_image(gmon->symbols)) ||
           fail(error, "%s has no code; give the program itself, not its debug file", gmon->program);
}

struct profile *gmon_read(const char *path, const char *program, struct error *error)
{
    struct gmon gmon = {.path = path, .program = program, .profile = profile_create()};
    struct places places = {0};
    struct bytes contents = {0};
    bool is_read = (file_read(path, &contents) || fail(error, "cannot read %s: %s", path, strerror(errno))) &&
                   open_program(&gmon, &places, error) &&
                   take_records(&gmon, &(struct reader){.data = contents.data, .size = contents.size}, error);
    if (is_read) {
        estimate_stacks(&gmon);
        profile_symbolize(gmon.profile, &places);
    } else {
        profile_destroy(gmon.profile);
    }
    module_symbols_close(gmon.symbols);
    array_finish(&gmon.bins);
    bytes_finish(&contents);
    places_finish(&places);
    return is_read ? gmon.profile : NULL;
}
