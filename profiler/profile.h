/* A recorded run, as tables of integers that refer to each other by row number. docs/format.md has the stored form.
 * Times count from the start of the recording. A text is a row number in `strings`, where row 0 is "". */
#pragma once

#include "common/base/array.h"
#include "common/base/map.h"
#include "common/protocol/trace.h"
#include "common/symbols/symbols.h"

enum sampling_method { METHOD_PERF, METHOD_TIMER, METHOD_GMON, METHOD_COUNT };

struct run {
    uint32_t command, written_by;
    uint32_t method, cores;
    int64_t period_ns, length_ns;
    uint64_t lost_samples, dropped_events, uncounted_calls;
    uint64_t guessed_samples; /* samples whose stacks were partly guessed */
    uint32_t first_thread;    /* the program's main thread */
    bool sees_kernel, has_counts, has_waits, has_switches;
    bool was_stopped; /* recording stopped while the program was still running */
    bool has_symbols, was_cut_off;
    bool ended_early;     /* the program crashed, or ended before the frames that were asked for */
    uint32_t exit_status; /* 0 if glspy ended the program, or did not start it */
};

struct process {
    uint32_t pid, name;
};

#define NO_THREAD UINT32_MAX

struct thread {
    uint32_t process, tid, name;
    int64_t start_ns, end_ns; /* `end_ns` is 0 if the end was not seen */
    int64_t kernel_ns;        /* its time in the kernel, if samples do not cover the kernel */
    uint32_t creator;         /* the creating thread's row plus 1, or 0 if unknown */
};

enum code_kind { CODE_USER, CODE_SYSTEM, CODE_DRIVER, CODE_GLSPY, CODE_KIND_COUNT };
extern const char *const code_kind_names[CODE_KIND_COUNT];

/* How good a module's symbols are, from worst to best. */
enum symbol_level {
    SYMBOLS_NO_FILE,
    SYMBOLS_OTHER_BUILD,
    SYMBOLS_EXPORTS,
    SYMBOLS_NAMES,
    SYMBOLS_LINES,
    SYMBOLS_COUNT
};

struct module {
    uint32_t path, build_id; /* the build id is in hexadecimal */
    uint64_t file_size;
    int64_t modified_ns;
    uint32_t kind, level;
    uint32_t jit_pid; /* if not 0, the module stands for the JIT code of this process */
};

/* The first rows of `modules` and `locations`. */
enum { MODULE_NONE, MODULE_KERNEL };
enum { LOCATION_UNKNOWN, LOCATION_KERNEL, LOCATION_CUT };

/* A code address. In a caller's frame it is the last byte of the call instruction. */
struct location {
    uint32_t module;
    uint64_t address;
    uint32_t first_site, site_count; /* rows of `sites`, innermost function first; at least 1 if has_symbols */
    uint64_t code_start, code_size;  /* the range of the function that contains it */
};

/* A source line in a function. A location has several if functions were inlined there. */
struct site {
    uint32_t function, source, line;
};

/* The first row of `functions` takes the samples whose frames are all hidden. */
enum { FUNCTION_HIDDEN };

struct function {
    uint32_t name, module;
    uint32_t source, line;
    uint64_t key;
    bool is_unnamed;
};

/* A source file. Row 0 stands for none. */
struct source {
    uint32_t path;
    uint64_t hash;  /* of its text when it was first read, or 0 */
    bool was_newer; /* when it was hashed, it was newer than the binary */
};

/* A stack frame. Stacks share their outer frames; row 0 is the empty stack, and a parent precedes its children. */
struct node {
    uint32_t parent, location;
};

struct sample {
    int64_t time_ns;
    uint32_t thread, node;
    uint32_t weight; /* how many sampling periods it stands for */
};

struct frame {
    uint32_t thread;
    uint64_t number;
    int64_t end_ns, length_ns, cpu_ns, gpu_ns; /* the last two are negative if unknown */
    bool has_split;                            /* without it, `wait_ns` and `idle_ns` are unknown */
    int64_t wait_ns, idle_ns;
    uint32_t gpu_note; /* enum gpu_note */
};

static inline struct frame frame_with_times(uint64_t number, int64_t end_ns, const int64_t ns[MEASURE_COUNT],
                                            uint64_t gpu_note)
{
    return (struct frame){.number = number,
                          .end_ns = end_ns,
                          .length_ns = ns[MEASURE_FRAME],
                          .cpu_ns = ns[MEASURE_CPU],
                          .gpu_ns = ns[MEASURE_GPU],
                          .has_split = ns[MEASURE_WAIT] >= 0,
                          .wait_ns = ns[MEASURE_WAIT],
                          .idle_ns = ns[MEASURE_IDLE],
                          .gpu_note = gpu_note % GPU_NOTE_COUNT};
}

/* The whole machine's CPU load since the previous row. */
struct load {
    int64_t time_ns;
    uint32_t busy_ticks, all_ticks;
};

struct arc {
    uint32_t thread;
    uint32_t callee, site, from; /* locations; see struct trace_arc */
    uint64_t count;
};

/* The fields mean the same as in struct trace_event. */
struct event {
    int64_t time_ns;
    uint32_t thread, node;
    uint8_t type, kind;
    uint64_t object, detail;
    int64_t other;
};

/* A global variable, such as a mutex, that a thread waited for. */
struct profile_variable {
    uint32_t process, module, name;
    uint64_t address, offset;
};

struct note {
    uint32_t text;
};

struct profile {
    ARRAY(char *) strings;
    struct run run;
    ARRAY(struct note) notes;
    ARRAY(struct process) processes;
    ARRAY(struct thread) threads;
    ARRAY(struct module) modules;
    ARRAY(struct location) locations;
    ARRAY(struct site) sites;
    ARRAY(struct function) functions;
    ARRAY(struct source) sources;
    ARRAY(struct node) nodes;
    ARRAY(struct profile_variable) variables;
    ARRAY(struct arc) arcs;
    ARRAY(struct load) loads;
    ARRAY(struct frame) frames;
    ARRAY(struct sample) samples;
    ARRAY(struct event) events;

    struct {
        struct map strings, locations, nodes;
    } rows; /* maps the hash of a row's contents to its number */
};

/* Creates a profile that has only the fixed first rows of each table. */
struct profile *profile_create(void);
void profile_destroy(struct profile *profile);

/* These return the row with the given contents, adding it if there is none. */
uint32_t profile_string(struct profile *profile, const char *text);
uint32_t profile_location(struct profile *profile, uint32_t module, uint64_t address);
uint32_t profile_node(struct profile *profile, uint32_t parent, uint32_t location);

/* Adds a warning that every answer about the profile will include. A repeated one is dropped. */
void profile_note(struct profile *profile, const char *format, ...) __attribute__((format(printf, 2, 3)));

uint32_t profile_add_module(struct profile *profile, const struct module_identity *identity);

/* The path in the result is owned by the profile. */
struct module_identity profile_identity(const struct profile *profile, const struct module *module);

/* Returns the build id in hexadecimal. The caller frees it. */
char *build_id_text(const struct module_identity *identity);

static inline const char *text_of(const struct profile *profile, uint32_t string)
{
    return profile->strings.items[string];
}

static inline const char *module_name(const struct profile *profile, uint32_t module)
{
    return basename(text_of(profile, profile->modules.items[module].path));
}

/* Whether the module is one of the libraries that the profiler preloads (libglspy-*.so). */
static inline bool module_is_runtime(const struct profile *profile, uint32_t module)
{
    return profile->modules.items[module].kind == CODE_GLSPY && strchr(module_name(profile, module), '-');
}

static inline const char *function_name(const struct profile *profile, uint32_t function)
{
    return text_of(profile, profile->functions.items[function].name);
}

static inline const char *thread_name(const struct profile *profile, uint32_t thread)
{
    return text_of(profile, profile->threads.items[thread].name);
}

static inline uint32_t thread_pid(const struct profile *profile, uint32_t thread)
{
    return profile->processes.items[profile->threads.items[thread].process].pid;
}

static inline enum code_kind function_kind(const struct profile *profile, uint32_t function)
{
    return profile->modules.items[profile->functions.items[function].module].kind;
}

static inline const struct site *innermost_site(const struct profile *profile, uint32_t location)
{
    return &profile->sites.items[profile->locations.items[location].first_site];
}

static inline const struct site *outermost_site(const struct profile *profile, uint32_t location)
{
    return innermost_site(profile, location) + profile->locations.items[location].site_count - 1;
}

static inline int64_t frame_start_ns(const struct frame *frame)
{
    return frame->end_ns - frame->length_ns;
}
