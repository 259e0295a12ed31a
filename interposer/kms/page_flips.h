/* Follows a program that shows its frames itself, through GBM and libdrm. Its swap returns at once, and it waits for
 * the display afterwards, outside EGL. */
#pragma once

#include <stdbool.h>

/* Whether the program has taken a swapped buffer from GBM or asked for a page flip. If so, the swap interval has no
 * effect on its pace. */
bool program_flips_pages(void);

/* The descriptor on which the event of a page flip is due, or -1 if none is. */
int page_flip_descriptor(void);
