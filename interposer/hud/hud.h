/* The dashboard over the program's picture. It is drawn from a context of its own, which shares nothing with the
 * program's, so that no state, query or name can show it. */
#pragma once

#include "interposer/context.h"

/* Call within egl_work_begin, just before the real swap. Returns whether it drew. */
bool hud_draw(struct context *context);

/* These give back the pixels under it, where the program may count on them. */
void hud_after_swap(struct context *context);

/* The program has learnt the back buffer's age. Returns false if that buffer keeps showing the HUD. */
bool hud_uncover(struct context *context, int age);

void hud_forget_context(struct context *context);
