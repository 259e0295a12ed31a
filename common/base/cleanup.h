/* Local variables that are released when they go out of scope, so that every return may be an early one. Each must be
 * initialised where it is declared. A macro at the start of a declaration applies to all of its variables. */
#pragma once

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Calls `finish` with the variable's address. */
#define AUTO(finish) __attribute__((cleanup(finish)))

/* For a pointer, an ARRAY or a struct bytes. Each of them begins with the pointer to free. */
#define AUTO_FREE AUTO(free_first_pointer)

static inline void free_first_pointer(const void *variable)
{
    void *memory;
    memcpy(&memory, variable, sizeof memory);
    free(memory);
}

/* Holds the mutex until the end of the enclosing block. */
#define MUTEX_GUARD(mutex) \
    AUTO(unlock_guarded) __attribute__((unused)) pthread_mutex_t *guarded_ = (pthread_mutex_lock(mutex), mutex)

static inline void unlock_guarded(pthread_mutex_t **mutex)
{
    pthread_mutex_unlock(*mutex);
}
