/* An executable or library as the loader sees it: its segments, code and unwind tables. Addresses are those in the
 * ELF file, without the load bias. Not thread-safe. */
#pragma once

#include "common/base/registers.h"
#include "common/symbols/symbols.h"

struct image;

/* Returns NULL if the file is not ELF. VDSO_PATH opens the kernel's vDSO. */
struct image *image_open(const char *path);
void image_close(struct image *image);

/* Fills in everything but the path. */
void image_identify(const struct image *image, struct module_identity *identity);

/* The descriptor stays open even if the file is deleted. It is -1 for the vDSO. */
int image_descriptor(const struct image *image);

/* Returns the ELF header's e_machine. */
int image_machine(const struct image *image);
size_t image_word_size(const struct image *image);

/* Converts the file offset at which an executable mapping starts to its address. */
bool image_address_of(const struct image *image, uint64_t offset, uint64_t *address);

/* Whether any segment, code or data, contains the address. */
bool image_holds(const struct image *image, uint64_t address);

/* From the start of its first executable segment to the end of its last. */
struct code_range image_code_range(const struct image *image);

/* The bytes of the range, or NULL if they are not all code in the file. */
const uint8_t *image_code(const struct image *image, struct code_range range);

enum call_type { NOT_A_CALL, DIRECT_CALL, INDIRECT_CALL };

/* Tells whether the instruction that ends at the address looks like a call. */
enum call_type image_call_before(const struct image *image, uint64_t address);

/* Returns the target of that instruction if it is a direct call, or else 0. */
uint64_t image_call_target(const struct image *image, uint64_t address);

/* Returns the range of the function around the address, from the unwind table. It is empty if there is none. */
struct code_range image_function(const struct image *image, uint64_t address);

struct stack_reader {
    bool (*read)(struct stack_reader *reader, uint64_t address, uint64_t *word);
    uint64_t return_slot; /* where the last step found its return address, or 0 */
};

enum unwind_step {
    STEP_CALLER,
    STEP_INTERRUPTED, /* the new pc is where a signal interrupted the code, not a return address */
    STEP_OUTERMOST,
    STEP_NO_RULE,
    STEP_UNREADABLE,
};

/* Replaces the registers of the frame at `address` by its caller's. On failure they are unchanged. */
enum unwind_step image_step(struct image *image, uint64_t address, struct registers *registers,
                            struct stack_reader *stack);
