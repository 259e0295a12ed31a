/* An executable or library as the loader sees it: its segments, code and unwinding tables. Addresses are as in the
 * ELF file. Not for two threads at once. */
#pragma once

#include "common/base/registers.h"
#include "common/symbols/symbols.h"

struct image;

/* Returns NULL if it is no ELF file. VDSO_PATH opens the kernel's. */
struct image *image_open(const char *path);
void image_close(struct image *image);

/* All but the path. */
void image_identify(const struct image *image, struct module_identity *identity);

/* Stays open, even if the file is deleted. -1 for the kernel's. */
int image_descriptor(const struct image *image);

/* As in the ELF header. */
int image_machine(const struct image *image);
size_t image_word_size(const struct image *image);

/* The address of the executable mapping that starts at this offset in the file. */
bool image_address_of(const struct image *image, uint64_t offset, uint64_t *address);

/* Whether a segment holds it, be it code or data. */
bool image_holds(const struct image *image, uint64_t address);

/* From the start of its first executable segment to the end of its last. */
struct code_range image_code_range(const struct image *image);

/* The bytes of the range, or NULL if they are not all code in the file. */
const uint8_t *image_code(const struct image *image, struct code_range range);

enum call_type { NOT_A_CALL, DIRECT_CALL, INDIRECT_CALL };

/* What the instruction before the address looks like. */
enum call_type image_call_before(const struct image *image, uint64_t address);

/* Where it goes, if it is a direct call; or else 0. */
uint64_t image_call_target(const struct image *image, uint64_t address);

/* The function around the address, by the table for unwinding. Empty if that has none. */
struct code_range image_function(const struct image *image, uint64_t address);

struct stack_reader {
    bool (*read)(struct stack_reader *reader, uint64_t address, uint64_t *word);
    uint64_t return_slot; /* where the last step found its return address, or 0 */
};

enum step {
    STEP_CALLER,
    STEP_INTERRUPTED, /* a signal came at the new pc, so that is no return address */
    STEP_OUTERMOST,
    STEP_NO_RULE,
    STEP_UNREADABLE,
};

/* Turns the registers of the frame at `address` into its caller's, or else leaves them alone. */
enum step image_step(struct image *image, uint64_t address, struct registers *registers, struct stack_reader *stack);
