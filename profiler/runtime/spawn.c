#include "profiler/runtime/runtime.h"

#include <pthread.h>
#include <stdlib.h>
#include <threads.h>

struct start {
    void *(*run)(void *);
    int (*run_c11)(void *);
    void *argument;
    uint64_t token;
};

static pthread_key_t ending_key;

static void end_thread(void *unused)
{
    (void)unused;
    thread_ending();
}

static void create_key(void)
{
    pthread_key_create(&ending_key, end_thread);
}

void thread_adopt(const void *outermost)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    pthread_setspecific(ending_key, &ending_key);
    trace_measure_stack(outermost);
}

static struct start begin(struct start *given, const void *outermost)
{
    struct start start = *given;
    thread_adopt(outermost);
    thread_started(start.token);
    free(given);
    return start;
}

static void *run_thread(void *given)
{
    struct start start = begin(given, __builtin_frame_address(0));
    return start.run(start.argument);
}

static int run_c11_thread(void *given)
{
    struct start start = begin(given, __builtin_frame_address(0));
    return start.run_c11(start.argument);
}

/* Returns NULL if nothing is being recorded. The thread then starts without our wrapper. */
static struct start *prepare(struct start start)
{
    struct start *kept = trace_open() ? malloc(sizeof *kept) : NULL;
    if (kept) {
        *kept = start;
        kept->token = thread_creating();
    }
    return kept;
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument)
{
    struct start *start = prepare((struct start){.run = run, .argument = argument});
    int result = NEXT(pthread_create)(thread, attributes, start ? run_thread : run, start ?: argument);
    if (result != 0)
        free(start);
    return result;
}

EXPORT int thrd_create(thrd_t *thread, thrd_start_t run, void *argument)
{
    struct start *start = prepare((struct start){.run_c11 = run, .argument = argument});
    int result = NEXT(thrd_create)(thread, start ? run_c11_thread : run, start ?: argument);
    if (result != thrd_success)
        free(start);
    return result;
}
