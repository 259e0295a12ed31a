/* Where glspy's other files are. */
#pragma once

#include "common/base/message.h"

/* A file beside the glspy command. Returns NULL if it is not there. The caller frees it. */
char *installed_file(const char *name, struct error *error);
