/* Copies of data that the driver cannot give back, kept in an unlinked file and not in memory.
 * All of it needs the shim's lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed memory holds nothing. */
struct spill {
    uint64_t offset;
    size_t size;
    bool valid; /* false too after any write has failed */
};

/* Replaces the contents. With NULL data they are undefined. */
void spill_set(struct spill *spill, const void *data, size_t size);
void spill_write(struct spill *spill, size_t offset, const void *data, size_t size);
bool spill_read(const struct spill *spill, size_t offset, size_t size, void *out);
void spill_finish(struct spill *spill);

void spill_reset_in_child(void);
