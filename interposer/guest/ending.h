/* Ends a program that has not asked to end, losing as little of its work as can be. */
#pragma once

/* Flushes its streams and runs its exit handlers. Those may expect other threads to have stopped, or want a lock that
 * this thread holds, so a crash or a hang in them only cuts them short. The exit status is 0.
 * The caller must hold none of the shim's locks. */
_Noreturn void end_program(void);
