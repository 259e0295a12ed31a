/* The main thread waits inside libgomp for a slower one. */
#include <unistd.h>

#include "work.h"

int main(void)
{
    for (int round = 0; round < 10; round++) {
#pragma omp parallel for num_threads(2) schedule(static)
        for (int part = 0; part < 2; part++)
            WORK_MS(part ? 50 : 2);
    }
    puts("done");
    return 0;
}
