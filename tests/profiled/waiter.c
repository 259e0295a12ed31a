/* Usage: waiter locks PAIRS [threaded] | waits COUNT STEPS | calls COUNT | work STEPS.
 * Prints the nanoseconds that each took. With `waits`, two threads take turns, and work for STEPS in each. */
#include <pthread.h>
#include <unistd.h>

#include "work.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static long count, steps, turn;

static void *take_turns(void *first)
{
    for (long mine = first == NULL; mine < count; mine += 2) {
        pthread_mutex_lock(&lock);
        while (turn != mine)
            pthread_cond_wait(&changed, &lock);
        pthread_mutex_unlock(&lock);
        WORK((uint64_t)steps);
        pthread_mutex_lock(&lock);
        turn++;
        pthread_mutex_unlock(&lock);
        pthread_cond_signal(&changed);
    }
    return NULL;
}

static void *rest(void *unused)
{
    pause();
    return unused;
}

static SEPARATE void nothing(void)
{
    STAY();
}

int main(int word_count, char **words)
{
    pthread_t other;
    count = strtol(words[2], NULL, 10);
    if (words[1][0] == 'l' && word_count > 3)
        pthread_create(&other, NULL, rest, NULL);
    double start = seconds_of(CLOCK_MONOTONIC);
    for (long i = words[1][0] == 'l' ? count : 0; i > 0; i--) {
        pthread_mutex_lock(&lock);
        pthread_mutex_unlock(&lock);
    }
    for (long i = words[1][0] == 'c' ? count : 0; i > 0; i--)
        nothing();
    if (strcmp(words[1], "work") == 0)
        WORK((uint64_t)count);
    if (strcmp(words[1], "waits") == 0) {
        steps = strtol(words[3], NULL, 10);
        pthread_create(&other, NULL, take_turns, NULL);
        take_turns(&other);
        pthread_join(other, NULL);
    }
    printf("%f\n", (seconds_of(CLOCK_MONOTONIC) - start) * 1e9 / (double)count);
    return 0;
}
