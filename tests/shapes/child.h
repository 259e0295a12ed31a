/* Waiting for another process. */
#pragma once

#include "check.h"

#include <sys/wait.h>

/* Ends this process too unless the child succeeded. */
static inline void check_child(pid_t child)
{
    int status = 0;
    CHECK(child > 0 && waitpid(child, &status, 0) == child, "there is no child to wait for");
    NEED(!WIFEXITED(status) || WEXITSTATUS(status) != STATUS_UNSUPPORTED, "what the child needs");
    CHECK(status == 0, "the child ended with wait status 0x%x", status);
}
