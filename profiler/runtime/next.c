#include "profiler/runtime/runtime.h"

/* The linker defines these at the two ends of the section that NEXT puts its entries in. */
extern struct next_function __start_next_functions[] __attribute__((visibility("hidden")));
extern struct next_function __stop_next_functions[] __attribute__((visibility("hidden")));

void *next_look_up(struct next_function *next)
{
    void *address = next->version ? dlvsym(RTLD_NEXT, next->name, next->version) : dlsym(RTLD_NEXT, next->name);
    __atomic_store_n(&next->address, address, __ATOMIC_RELAXED);
    return address;
}

/* Looks everything up at start. A later dlsym would take the dynamic linker's lock, clear the program's dlerror() and
 * perhaps call free(). That is fatal in a signal handler, or inside an allocator that locks a mutex, like Firefox's. */
__attribute__((constructor(101))) static void look_up_all(void)
{
    for (struct next_function *next = __start_next_functions; next != __stop_next_functions; next++)
        if (!next_look_up(next))
            dlerror();
}
