/* Makes known numbers of calls on four threads, in a child and in a library. Usage: counted CALLS [alone|crash] */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

double plugin_work(int steps, double a, double b);

static long calls;

/* Every argument must survive the counting. */
static SEPARATE long leaf(long a, long b, long c, long d, long e, long f, double x, double y)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + (long)(x - y);
}

static SEPARATE void twice(void)
{
    if (leaf(1, 2, 3, 4, 5, 6, 10, 1) + leaf(6, 5, 4, 3, 2, 1, 2, 1) != 100 + 57)
        abort();
}

static SEPARATE void costly(void)
{
    WORK_MS(20);
}

static SEPARATE void *run(void *unused)
{
    for (long i = 0; i < calls; i++) {
        twice();
        leaf(0, 0, 0, 0, 0, 0, 0, 0);
        if (plugin_work(1, 3, 1) != 2)
            abort();
    }
    for (int i = 0; i < 5; i++)
        costly();
    return unused;
}

int main(int count, char **words)
{
    pthread_t threads[3];
    int others = count > 2 && strcmp(words[2], "alone") == 0 ? 0 : 3;
    calls = strtol(words[1], NULL, 10);
    run(NULL);
    if (others && fork() == 0) {
        run(NULL);
        _exit(0);
    }
    for (int i = 0; i < others; i++)
        pthread_create(&threads[i], NULL, run, NULL);
    for (int i = 0; i < others; i++)
        pthread_join(threads[i], NULL);
    wait(NULL);
    if (count > 2 && strcmp(words[2], "crash") == 0)
        abort();
    return 0;
}
