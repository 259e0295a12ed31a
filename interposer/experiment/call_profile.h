/* Sorts the time of each thread that calls GL by what it does, during a block that asks for it.
 * Needs no lock. */
#pragma once

#include "common/protocol/experiment.h"
#include "interposer/intercept.h"

/* Runs a call of the program through its hooks. */
void call_profile_call(struct context *context, struct gl_call *call, const struct hook *chain);

/* This thread's time goes to `next` from now on. Returns where it went until now. */
enum activity call_profile_switch(enum activity next);
