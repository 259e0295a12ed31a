#include "profiler/runtime/timer/timer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/bytes.h"

static _Atomic int64_t sent_ns;

static void send(int64_t time_ns)
{
    int saved_errno = errno;
    FILE *maps = trace ? fopen("/proc/self/maps", "re") : NULL;
    struct bytes code = {0};
    char *line = NULL;
    for (size_t room = 0; maps && getline(&line, &room, maps) > 0;)
        if (strstr(line, "xp ") || strstr(line, "xs "))
            bytes_append(&code, line, strlen(line));
    if (maps) {
        trace_write((struct trace_event){.type = EVENT_MAPS, .time_ns = time_ns}, code.data, code.size);
        fclose(maps);
    }
    free(line);
    bytes_finish(&code);
    errno = saved_errno;
}

void maps_send(void)
{
    int64_t now = clock_now_ns();
    sent_ns = now;
    send(now);
}

/* Code can only have been added since the last send. Backdating the mappings to then puts them before the samples
 * that the recorder has not yet read. */
__attribute__((destructor)) void maps_send_late(void)
{
    send(sent_ns + 1);
}

void maps_reset_in_child(void)
{
    sent_ns = clock_now_ns();
}

EXPORT int dlclose(void *library)
{
    maps_send_late();
    int result = NEXT(dlclose)(library);
    maps_send();
    return result;
}
