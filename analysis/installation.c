#include "analysis/installation.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"

char *installed_file(const char *name, struct error *error)
{
    char *own = realpath("/proc/self/exe", NULL);
    char *path = own ? text_format("%.*s/%s", (int)(strrchr(own, '/') - own), own, name) : text_copy(name);
    free(own);
    if (access(path, R_OK) == 0)
        return path;
    error_set(error, "%s is missing; build or install glspy again, and keep it beside glspy", path);
    free(path);
    return NULL;
}
