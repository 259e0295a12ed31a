/* The no-uploads override. It keeps a copy of what it skips, and uploads that when it is switched off, or earlier if
 * the program does something with the object that depends on the order. */
#pragma once

#include "common/gl/override/program_cache.h"
#include "interposer/intercept.h"

enum upload_policy {
    UPLOADS_RUN,
    UPLOADS_DEFER,
    UPLOADS_DEFER_SMALL, /* large ones are dropped, since copying them would take the time that was to be saved */
    UPLOADS_DROP,        /* for a program that ends with its diagnosis */
};

/* Whether no-uploads skips the command. */
bool upload_can_be_skipped(enum gl_command_id canonical);

/* Whether the command must pass uploads_filter. */
bool uploads_concern(enum gl_command_id canonical);

/* Passes the call on or skips it. Returns how many uploads went through in spite of the policy. */
unsigned uploads_filter(struct context *context, struct gl_call *call, const struct hook *next,
                        enum upload_policy policy);

/* Needs no lock. */
bool uploads_are_deferred(void);

/* Runs the deferred uploads that the next draw, with these programs, may read. If `set` is NULL, runs all those of the
 * context's share group. Returns how many there were. */
unsigned uploads_catch_up(struct context *context, const struct program_set *set);

/* How many were skipped without a copy since the last call. */
uint64_t uploads_take_dropped(void);

/* Whether it is an update that no-uploads cannot skip: that of a 1D texture, or one by direct state access. */
bool upload_is_out_of_reach(enum gl_command_id canonical);
