/* The loaded program and libraries, by address. */
#pragma once

#include <link.h>
#include <stdbool.h>

/* It has no headers if the address is in none, as in code that was made at run time. */
struct dl_phdr_info module_at(uintptr_t address);

bool module_holds(const struct dl_phdr_info *module, uintptr_t address);
