/* Turns registers and a copy of the stack into the chain of callers.
 *
 * Where unwind tables do not help, in JIT code or past the end of the copy, it guesses. A guess is accepted only if the
 * rest of the stack then unwinds to its outermost frame, and each return address on the way follows a call. */
#include "profiler/record/parts.h"

#include <sys/uio.h>

enum { MOST_FRAMES = 4000, SCANNED_WORDS = 4096, MOST_GUESSES = 64, LIVE_BLOCK = 4096, WORD = sizeof(uint64_t) };

struct walk {
    struct stack_reader reader; /* must be first: read_word casts it to the walk */
    struct recorder *recorder;
    struct space *space;
    const struct stack_copy *copy;
    bool is_guessed;
    int guesses_left;

    bool may_read_live, has_tried_live;
    uint64_t live_start; /* the address of the block cached in `live`, or 0 */
    uint64_t live[LIVE_BLOCK / WORD];
};

/* Reads past the copy, from the running process. Outer frames have probably not changed since the sample. */
static bool read_live(struct walk *walk, uint64_t address, uint64_t *word)
{
    uint64_t start = address & -(uint64_t)LIVE_BLOCK;
    if (!walk->may_read_live || address < walk->copy->registers.values[REGISTER_SP] || address % WORD)
        return false;
    if (start != walk->live_start &&
        process_vm_readv(walk->space->pid, &(struct iovec){walk->live, LIVE_BLOCK}, 1,
                         &(struct iovec){(void *)(uintptr_t)start, LIVE_BLOCK}, 1, 0) != LIVE_BLOCK)
        return walk->may_read_live = false;
    walk->live_start = start;
    *word = walk->live[(address - start) / WORD];
    return true;
}

static bool read_word(struct stack_reader *reader, uint64_t address, uint64_t *word)
{
    struct walk *walk = (struct walk *)reader;
    return stack_copy_read(walk->copy, address, word) || read_live(walk, address, word);
}

/* We do not have the bytes of JIT code, so any address in it is assumed to follow a call. */
static enum call_type call_before(const struct walk *walk, uint64_t address)
{
    const struct mapping *mapping = space_find(walk->space, address);
    if (!mapping)
        return NOT_A_CALL;
    return mapping->binary->image ? image_call_before(mapping->binary->image, address - mapping->bias) : INDIRECT_CALL;
}

static bool walk_from(struct walk *walk, struct registers registers, bool is_return, bool is_strict);

/* Tries to unwind from a guessed caller. If the callee is JIT code (`from_jit`), the call must be indirect. */
static bool try_caller(struct walk *walk, struct registers registers, uint64_t pc, uint64_t sp, uint64_t fp,
                       bool from_jit)
{
    size_t count = walk->recorder->frames.count;
    enum call_type call = call_before(walk, pc);
    if (call == NOT_A_CALL || (from_jit && call == DIRECT_CALL) || walk->guesses_left <= 0)
        return false;
    registers.values[REGISTER_PC] = pc;
    registers.values[REGISTER_SP] = sp;
    registers.values[REGISTER_FP] = fp;
    if (walk_from(walk, registers, true, true))
        return true;
    walk->guesses_left--;
    walk->recorder->frames.count = count;
    return false;
}

static bool is_in_file(const struct walk *walk, uint64_t address)
{
    const struct mapping *mapping = space_find(walk->space, address);
    return mapping && mapping->binary->image;
}

/* Guesses in turn: a function without a frame, the frame pointer, then any word that looks like a return address. */
static bool guess_caller(struct walk *walk, struct registers registers, bool is_innermost, bool from_jit)
{
    uint64_t sp = registers.values[REGISTER_SP], fp = registers.values[REGISTER_FP], pc, saved_fp;
#ifdef __aarch64__
    if (is_innermost && try_caller(walk, registers, registers.values[REGISTER_LINK], sp, fp, from_jit))
        return true;
#else
    if (is_innermost && stack_copy_read(walk->copy, sp, &pc) && is_in_file(walk, pc) &&
        try_caller(walk, registers, pc, sp + WORD, fp, from_jit))
        return true;
#endif
    bool has_record =
        fp >= sp && stack_copy_read(walk->copy, fp, &saved_fp) && stack_copy_read(walk->copy, fp + WORD, &pc);
    if (has_record && try_caller(walk, registers, pc, fp + 2 * WORD, saved_fp, from_jit))
        return true;
    for (uint64_t at = sp, word = fp; at < sp + SCANNED_WORDS * WORD && stack_copy_read(walk->copy, at, &pc);
         at += WORD) {
        if (is_in_file(walk, pc) && (try_caller(walk, registers, pc, at + WORD, word, from_jit) ||
                                     (word != fp && try_caller(walk, registers, pc, at + WORD, fp, from_jit))))
            return true;
        if (walk->guesses_left <= 0)
            break;
        word = pc;
    }
    return false;
}

static bool try_live_memory(struct walk *walk, struct registers registers, bool is_return)
{
    size_t count = walk->recorder->frames.count;
    if (walk->has_tried_live || !walk->copy->is_sample)
        return false;
    walk->may_read_live = walk->has_tried_live = true;
    walk->recorder->frames.count--; /* walk_from adds this frame again */
    bool is_whole = walk_from(walk, registers, is_return, true);
    walk->may_read_live = false;
    walk->recorder->frames.count = is_whole ? walk->recorder->frames.count : count;
    return is_whole;
}

/* Adds frames, and returns whether they reach the outermost. */
static bool walk_from(struct walk *walk, struct registers registers, bool is_return, bool is_strict)
{
    struct recorder *recorder = walk->recorder;
    while (recorder->frames.count < MOST_FRAMES) {
        uint64_t pc = registers.values[REGISTER_PC] - is_return, sp = registers.values[REGISTER_SP];
        const struct mapping *mapping =
            is_strict ? space_find(walk->space, pc) : space_look_up(recorder, walk->space, pc);
        if (!mapping && is_return)
            return false;
        struct code_address frame = {mapping ? mapping->binary : NULL, mapping ? pc - mapping->bias : 0, 0};
        struct image *image = mapping ? mapping->binary->image : NULL;
        *array_add(&recorder->frames) = frame;
        enum unwind_step step = image ? image_step(image, frame.address, &registers, &walk->reader) : STEP_NO_RULE;
        array_last(&recorder->frames)->return_slot = step == STEP_CALLER ? walk->reader.return_slot : 0;
        if (step == STEP_OUTERMOST)
            return true;
        if (step == STEP_NO_RULE || step == STEP_UNREADABLE) {
            bool is_whole = step == STEP_NO_RULE ? guess_caller(walk, registers, !is_return, mapping && !image)
                                                 : try_live_memory(walk, registers, is_return);
            walk->is_guessed |= is_whole;
            return is_whole;
        }
        is_return = step == STEP_CALLER;
        if (is_return && (registers.values[REGISTER_SP] < sp ||
                          (is_strict && call_before(walk, registers.values[REGISTER_PC]) == NOT_A_CALL)))
            return false;
    }
    return false;
}

uint32_t unwind(struct recorder *recorder, struct space *space, const struct stack_copy *copy, bool *is_guessed)
{
    struct profile *profile = recorder->profile;
    uint32_t node;
    *is_guessed = false;
    if (known_stacks_find(recorder, space, copy, &node))
        return node;
    struct walk walk;
    memset(&walk, 0, offsetof(struct walk, live));
    walk.reader.read = read_word;
    walk.recorder = recorder;
    walk.space = space;
    walk.copy = copy;
    walk.guesses_left = MOST_GUESSES;
    recorder->frames.count = 0;
    bool is_whole = walk_from(&walk, copy->registers, false, false);
    node = is_whole ? 0 : profile_node(profile, 0, LOCATION_CUT);
    for (size_t i = recorder->frames.count; i-- > 0;) {
        const struct code_address *frame = &recorder->frames.items[i];
        node = profile_node(profile, node,
                            frame->binary ? profile_location(profile, frame->binary->module, frame->address)
                                          : LOCATION_UNKNOWN);
    }
    *is_guessed = walk.is_guessed;
    if (is_whole && !walk.is_guessed && !copy->is_sample) /* samples seldom repeat */
        known_stacks_add(recorder, space, copy, node);
    return node;
}
