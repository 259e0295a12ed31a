/* Where to look for symbols: the places that the user names, and those remembered from before. */
#pragma once

#include "common/base/array.h"
#include "common/base/message.h"
#include "profiler/profile.h"

/* A zeroed struct is a valid empty list. */
struct places {
    ARRAY(char *) paths; /* of files and folders */
    ARRAY(struct module_identity) files;
    size_t paths_searched; /* how many of `paths` have been searched to fill `files` */
};

void places_finish(struct places *places);
void places_add(struct places *places, const char *path);
void places_add_remembered(struct places *places);

/* Fills `files` with every ELF file in and below the places. */
void places_search(struct places *places);

/* Opens a module's symbols, using every file in the places that belongs to its build. Never returns NULL. */
struct module_symbols *places_open(struct places *places, const struct profile *profile, const struct module *module);

/* The file that lists the remembered places, or NULL if the user has no home. The caller frees it. */
char *places_list_path(void);

/* Adds an absolute path to that file. */
bool places_remember(const char *path, struct error *error);
