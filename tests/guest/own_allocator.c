/* Has an allocator that locks a mutex, as Firefox has, and first does so while an error of the dynamic linker is
 * unread. It prints that error. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

void __libc_free(void *memory);

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static volatile int uses_lock;

void free(void *memory)
{
    if (uses_lock)
        pthread_mutex_lock(&lock);
    __libc_free(memory);
    if (uses_lock)
        pthread_mutex_unlock(&lock);
}

int main(void)
{
    dlopen("libno-such-library.so", RTLD_LAZY);
    uses_lock = 1;
    void (*volatile release)(void *) = free;
    release(strdup("anything"));
    return puts(dlerror() ?: "the error has been lost") < 0;
}
