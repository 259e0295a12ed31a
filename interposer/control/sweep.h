/* Tidies the runtime folder, which may be one that also holds the user's files. */
#pragma once

/* Removes what processes that have gone left there: sockets on which nobody listens, and empty claims to outputs.
 * Only an entry whose whole name and kind are such as the shim makes is touched, so no data can be lost. */
void sweep_runtime_folder(void);

/* Removes the entry only if it is a socket. */
void socket_remove(const char *path);
