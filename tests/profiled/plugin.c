/* A library. NAME names its function, so that two builds can come to lie at one address. */
#include "work.h"

#ifndef NAME
#define NAME plugin_work
#endif

SEPARATE double NAME(int steps, double a, double b)
{
    WORK((uint64_t)steps);
    return a - b;
}
