/* Whether a draw shrinks a texture, found by drawing with a stand-in whose smaller levels have another colour. */
#pragma once

#include "replay/engine/replay.h"

/* A stand-in of half the size leaves its first level at a level of detail of 1.5. */
#define SHRINKING_TEXT "about three times or more"

/* The share of the draw's pixels at which the texture on this unit, whose base level is given, is shrunk that much.
 * The replay stands just before the draw, which must write nothing but its targets; it is left as it was. */
double shrunk_share(struct replay *replay, int unit, GLenum target, const struct level *base);
