/* A function for each hint, and two that deserve none. */
#include <stdatomic.h>

#include "work.h"

enum { SIZE = 2048 };
typedef float floats __attribute__((vector_size(16)));

static float values[SIZE] __attribute__((aligned(16)));
static atomic_long shared;
static volatile long sink;

static SEPARATE void divide(long divisor)
{
    long value = sink;
    for (int i = 0; i < SIZE; i++)
        value = (value + INT64_MAX / 2) / divisor; /* the division */
    sink = value;
}

static SEPARATE void count_together(long step)
{
    for (int i = 0; i < SIZE; i++)
        shared += step;
}

static SEPARATE void add_up(long count)
{
    float sum = 0;
    for (long i = 0; i < count; i++)
        sum += values[i];
    sink = (long)sum;
}

static SEPARATE void add_up_packed(long count)
{
    floats sum = {0};
    for (long i = 0; i < count / 4; i++)
        sum += ((floats *)values)[i];
    sink = (long)sum[0];
}

static SEPARATE void multiply(long count)
{
    WORK((uint64_t)count);
}

int main(void)
{
    void (*functions[])(long) = {divide, count_together, add_up, add_up_packed, multiply};
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        for (double until = seconds_of(CLOCK_THREAD_CPUTIME_ID) + 0.2; seconds_of(CLOCK_THREAD_CPUTIME_ID) < until;)
            for (int again = 0; again < 100; again++)
                functions[i](SIZE);
    return 0;
}
