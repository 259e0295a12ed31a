/* Keeps the struct posted_status of common/protocol/control.h, from which `glspy ps` lists the process without making
 * it do anything. All of it needs the shim's lock. */
#pragma once

#include "common/protocol/control.h"

/* Posts it, or does so again if the program has closed its descriptor. */
void status_open(void);

/* Only stores to memory. */
void status_post(const struct posted_status *status);

void status_close(void);
