#include "profiler/runtime/runtime.h"

/* The linker gathers them. */
extern struct next_function __start_next_functions[] __attribute__((visibility("hidden")));
extern struct next_function __stop_next_functions[] __attribute__((visibility("hidden")));

void *next_look_up(struct next_function *next)
{
    void *address = next->version ? dlvsym(RTLD_NEXT, next->name, next->version) : dlsym(RTLD_NEXT, next->name);
    __atomic_store_n(&next->address, address, __ATOMIC_RELAXED);
    return address;
}

/* A lookup takes the dynamic linker's lock, clears the program's dlerror() and may call free(). That is fatal in a
 * signal handler, and inside an allocator that locks a mutex, as Firefox's does. */
__attribute__((constructor(101))) static void look_up_all(void)
{
    for (struct next_function *next = __start_next_functions; next != __stop_next_functions; next++)
        if (!next_look_up(next))
            dlerror();
}
