/* Lists a capture's calls one at a time, without replaying it. */
#pragma once

#include "replay/model/outline/filter.h"

/* Takes a call, with the keys that replay/questions/outline/calls.c lists, and owns it. */
typedef void call_taker(cJSON *call, void *user);

/* Hands over each call that passes the filter: a long capture has too many to hold at once. */
bool capture_list_calls(const struct outline *outline, const struct call_filter *filter, call_taker *take, void *user,
                        struct error *error);

/* The same for the calls of ours that recreate what came before the capture. They have no `objects`. */
bool capture_list_setup(struct capture_file *capture, const struct call_filter *filter, call_taker *take, void *user,
                        struct error *error);
