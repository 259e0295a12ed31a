#include "profiler/code/hints.h"

#include <fnmatch.h>

enum { LEAST_SAMPLES = 10 };
#define HOT_INSTRUCTIONS 0.2 /* as a share of the function's samples */
#define HOT_LOOP 0.5
#define SPILLING 0.33 /* the share of its instructions that access the stack */

/* Shell patterns over "mnemonic operands", for x86 in Intel's syntax and for 64-bit ARM. */
/* clang-format off */
static const char *const divisions[] = {"?(i)div *", "?(v)@(div|sqrt)[sp][sd] *", "[suf]div*", "fsqrt*", NULL};
static const char *const atomics[] = {"lock *", "xchg *ptr*", "mfence*", "@(ld?(a)xr|st?(l)xr|cas|swp|ldadd|ldset|ldclr|dmb)*", NULL};
static const char *const scalar_arithmetic[] = {
    "?(v)@(add|sub|mul|min|max)s[sd] *", "vf?(n)m@(add|sub)???s[sd] *", "f@(add|sub|mul|madd|msub) [sd]*",
    "@(add|sub|imul|xor|and|or) *ptr*", "@(add|sub|mul|madd|eor) w*", "imul *", NULL};
static const char *const packed_arithmetic[] = {
    "?(v)@(add|sub|mul|div|min|max)p[sd] *", "vf?(n)m@(add|sub)???p[sd] *", "?(v)p@(add|sub|mul|madd|cmp|min|max|sl|sr)*",
    "* v+([0-9]).[248]*", "* v+([0-9]).16b*", NULL};
static const char *const array_accesses[] = {"!(lea|nop) *ptr [[]r!(ip|sp)@(]| )*", "@(ld|st)*[[]x*", NULL};
static const char *const stack_accesses[] = {"*[[][re][bs]p [-+] *", "@(ldr|str|ldur|stur)*[[]@(sp|x29)*", NULL};
static const char *const last_registers[] = {"*[ []@(r1[45]|[xw]2[2-8]|[xyz]mm[89])*", NULL};
/* clang-format on */

static bool is_any(const struct instruction *instruction, const char *const *patterns)
{
    char text[sizeof instruction->mnemonic + sizeof instruction->operands];
    stpcpy(stpcpy(stpcpy(text, instruction->mnemonic), " "), instruction->operands);
    while (*patterns && fnmatch(*patterns, text, FNM_EXTMATCH) != 0)
        patterns++;
    return *patterns;
}

struct finding {
    double share;
    uint32_t line;
};

/* The processor takes a timer interrupt after the slow instruction ends, so the sample falls on the next one. */
static struct finding find_hot(const struct code *code, const char *const *patterns, double samples)
{
    struct finding finding = {0};
    uint64_t most = 0;
    for (size_t i = 0; i < code->instructions.count; i++) {
        const struct instruction *at = &code->instructions.items[i];
        const struct instruction *cause = !at->self                       ? NULL
                                          : i && is_any(at - 1, patterns) ? at - 1
                                          : is_any(at, patterns)          ? at
                                                                          : NULL;
        if (!cause)
            continue;
        finding.share += (double)at->self / samples;
        finding.line = at->self > most ? cause->line : finding.line;
        most = MAX(most, at->self);
    }
    return finding;
}

static bool is_scalar_loop(const struct instruction *first, const struct instruction *last)
{
    bool computes = false, walks_memory = false;
    for (const struct instruction *at = first; at <= last; at++) {
        if (at->is_call || is_any(at, packed_arithmetic) || is_any(at, atomics) ||
            strcmp(at->mnemonic, "(unknown)") == 0)
            return false;
        computes |= is_any(at, scalar_arithmetic);
        walks_memory |= is_any(at, array_accesses);
    }
    return computes && walks_memory;
}

/* Finds the shortest loop (a backward jump) that contains most of the samples, and reports it if it is scalar. */
static struct finding find_scalar_loop(const struct code *code, double samples)
{
    enum { LONGEST_LOOP = 200 };
    const struct instruction *items = code->instructions.items, *first = NULL, *last = NULL;
    struct finding finding = {0};
    array_for_each(jump, &code->instructions) {
        size_t after =
            jump->target && !jump->is_call ? array_count_up_to(&code->instructions, address, jump->target) : 0;
        const struct instruction *start = after ? &items[after - 1] : NULL, *hottest = start;
        if (!start || start > jump || jump - start > (first ? last - first : LONGEST_LOOP))
            continue;
        double inside = 0;
        for (const struct instruction *at = start; at <= jump; at++) {
            inside += (double)at->self;
            hottest = at->self > hottest->self ? at : hottest;
        }
        if (inside >= HOT_LOOP * samples) {
            first = start;
            last = jump;
            finding = (struct finding){inside / samples, hottest->line};
        }
    }
    return first && is_scalar_loop(first, last) ? finding : (struct finding){0};
}

/* Unoptimised code loads each variable from the stack at every use, even though it has registers to spare. */
static bool is_unoptimised(const struct code *code)
{
    double spills = 0;
    array_for_each(instruction, &code->instructions) {
        if (is_any(instruction, last_registers))
            return false;
        spills += is_any(instruction, stack_accesses);
    }
    return spills >= SPILLING * (double)code->instructions.count;
}

static void add_hint(const struct code *code, const char *kind, struct finding finding, const char *text, cJSON *list)
{
    cJSON *item = json_add_item(list);
    json_add_text(item, "hint", kind);
    json_add_text(item, "function", function_name(code->profile, code->function));
    json_add_count(item, "id", code->function);
    if (finding.line)
        json_add_count(item, "line", finding.line);
    json_add_share(item, "pct", finding.share, 1);
    json_add_text(item, "text", text);
}

void add_hints(const struct code *code, cJSON *list)
{
    double samples = 0;
    array_for_each(instruction, &code->instructions)
        samples += (double)instruction->self;
    if (samples < LEAST_SAMPLES)
        return;
    if (is_unoptimised(code)) {
        add_hint(
            code, "unoptimised", (struct finding){.share = 1},
            "it keeps its variables on the stack, as code built without optimisation does; profile a build with -O2",
            list);
        return;
    }
    struct finding division = find_hot(code, divisions, samples), atomic = find_hot(code, atomics, samples);
    struct finding loop = find_scalar_loop(code, samples);
    if (division.share >= HOT_INSTRUCTIONS)
        add_hint(code, "division", division,
                 "it waits for a division or square root; multiply by a reciprocal, or divide by a constant", list);
    if (atomic.share >= HOT_INSTRUCTIONS)
        add_hint(code, "atomic", atomic,
                 "it waits for an atomic instruction; add up in each thread, and share the result less often", list);
    if (loop.share > 0)
        add_hint(code, "scalar-loop", loop,
                 "its loop is not vectorised; try -O3, restrict, -ffast-math for sums, or SIMD intrinsics", list);
}
