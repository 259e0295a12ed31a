/* Applies GLSPY_OVERRIDE to the program's draws. */
#pragma once

/* Says how many draws each override could not reach, if any. */
void override_print_misses(void);
