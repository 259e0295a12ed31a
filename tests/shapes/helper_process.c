/* Like a browser or a launcher, the first process only looks at the driver, and starts a second one that does all the
 * drawing. Needs no display. */
#define _GNU_SOURCE
#include "child.h"
#include "shape.h"

#include <spawn.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (has_argument(argc, argv, "draw")) {
        draw_whole_life(1, 0, FRAME_COUNT);
        return 0;
    }

    struct stage probe = stage_default();
    CHECK(glGetString(GL_RENDERER), "the driver has no name");
    stage_terminate(&probe);

    char *arguments[] = {argv[0], "draw", NULL};
    pid_t child = 0;
    CHECK(posix_spawn(&child, "/proc/self/exe", NULL, NULL, arguments, environ) == 0, "cannot start %s", argv[0]);
    check_child(child);
    return 0;
}
