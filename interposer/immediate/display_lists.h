/* What each display list holds, noted as it is compiled, since GL does not tell. A call of a list that holds geometry
 * counts as one draw, as a multi-draw does. */
#pragma once

#include "interposer/intercept.h"

struct list_contents {
    bool draws;
    bool is_incomplete;     /* it calls a list that we did not see compiled */
    bool has_other_work;    /* such as a clear */
    bool has_lasting_state; /* it changes more than the current attributes, the material and the shade model */
    bool begins, ends;      /* it has a glBegin without a glEnd, or the reverse */
    unsigned defeats;       /* the overrides that cannot reach its draws, or whose undoing would undo its changes */
    uint64_t primitives, state_changes;
    uint64_t loose_vertices; /* outside a block, for a caller that is inside one */
};

/* What a glCallList or glCallLists would run now, nested lists included. */
struct list_contents lists_called_by(struct context *context, const struct gl_call *call);

/* Makes the changes of state that the call would make, and draws nothing. Its lists must not defeat no-draws. */
void lists_run_without_draws(struct context *context, const struct gl_call *call);

/* These need the shim's lock. */
void lists_forget_context(struct context *context);
void lists_forget_group(struct share_group *group);
