/* The shape of a capture: its passes, and what its objects are called. Needs no driver. */
#pragma once

#include "replay/model/naming.h"

struct outline;

/* A run of draws, clears and blits to one target within a frame, or a run of dispatches. */
struct outline_pass {
    uint64_t number, frame; /* passes count from 0 in a capture */
    uint64_t first_call, last_call, first_draw, draw_count;
    uint32_t context;
    uint32_t framebuffer, surface; /* as the program knew them; one is 0, and both for dispatches */
    bool is_compute;
};

/* Reads the whole capture, which must outlive the outline. Returns NULL on damage. */
struct outline *outline_create(struct capture_file *capture, struct error *error);
void outline_destroy(struct outline *outline);

/* The pass that this call lies in, or NULL if it lies between passes. */
const struct outline_pass *outline_pass_of(const struct outline *outline, uint64_t call);

/* The object that had this name for the context of this call, or NULL. It has the labels of the whole capture. */
const struct entity *outline_named(const struct outline *outline, enum gl_object_kind kind, GLuint name, uint64_t call);

/* The same for an object of the replay or of another state history. Returns `other` if the outline lacks it. */
const struct entity *outline_entity(const struct outline *outline, const struct entity *other);
