/* The dashboard over the program's picture. It is drawn from a context of its own, which shares nothing with the
 * program's, so that no state, query or name can show it. */
#pragma once

#include "interposer/context.h"

/* Call within egl_work_begin, just before the real swap. Returns whether it drew. */
bool hud_draw(struct context *context);

/* Whether the picture of the swap that has begun differs from the one before by the HUD, or by its going. */
bool hud_changes_picture(const struct surface *surface);

/* The rest gives back the pixels under the HUD, where the program may count on them. */
void hud_after_swap(struct context *context);

/* The program is about to learn the back buffer's age. Returns false if it must be told 0, and so draw everything. */
bool hud_allows_age(struct context *context, int age);

/* Call before anything uses the back buffer. hud_hook does so for the program's calls, which must go through it for as
 * long as hud_watches_access. */
void hud_uncover(struct context *context);
bool hud_watches_access(void);

enum { HUD_MOST_RECTANGLES = 2 };

/* Gives the rectangles that the program's damage region for this frame must also hold, and returns their number. Call
 * within egl_work_begin, with the shim's lock. */
int hud_damage(struct context *context, EGLint rectangles[HUD_MOST_RECTANGLES * 4]);

void hud_forget_surface(struct surface *surface);
