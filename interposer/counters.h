/* What the exported GL functions count before they jump on. */
#pragma once

#include "common/gl/draw.h"
#include "interposer/context.h"

/* One thread writes, so no locked instruction is needed. */
static inline void counter_add(uint64_t *counter, uint64_t amount)
{
    __atomic_store_n(counter, __atomic_load_n(counter, __ATOMIC_RELAXED) + amount, __ATOMIC_RELAXED);
}

static inline void count_state_change(struct context *context)
{
    counter_add(&context->counters.state_changes, 1);
}

static inline void count_draw(struct context *context, GLenum mode, GLsizei vertices, GLsizei instances)
{
    counter_add(&context->counters.draws, 1);
    counter_add(&context->counters.primitives,
                (uint64_t)primitive_count(mode, vertices, context->patch_vertices) * (instances > 0 ? instances : 0));
}

static inline void count_multi_draw(struct context *context, GLenum mode, const GLsizei *vertices, GLsizei draws)
{
    counter_add(&context->counters.draws, 1);
    for (GLsizei i = 0; vertices && i < draws; i++)
        counter_add(&context->counters.primitives, primitive_count(mode, vertices[i], context->patch_vertices));
}

static inline void count_draw_of_unknown_size(struct context *context)
{
    counter_add(&context->counters.draws, 1);
    counter_add(&context->counters.unsized_draws, 1);
}

/* A glRect, or pixels that are drawn or copied. */
static inline void count_rectangle(struct context *context)
{
    count_draw(context, GL_QUADS, 4, 1);
}

static inline void count_vertex(struct context *context)
{
    counter_add(&context->immediate.vertices, 1);
}

/* Between glBegin and glEnd, attribute 0 makes a vertex. */
static inline void count_generic_attribute(struct context *context, GLuint index)
{
    if (!context->immediate.in_block)
        count_state_change(context);
    else if (index == 0)
        count_vertex(context);
}

/* What lies between glBegin and glEnd is one draw. */
static inline void count_block(struct context *context)
{
    struct immediate_state *state = &context->immediate;
    if (!state->in_block)
        return;
    state->in_block = false;
    count_draw(context, state->mode, (GLsizei)(state->vertices - state->vertices_at_begin), 1);
}
