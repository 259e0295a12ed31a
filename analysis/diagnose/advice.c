#include "analysis/diagnose/advice.h"

#include <math.h>

/* A remedy is worth naming if its experiment saves this much of the frame, and this share of the pixels' cost. */
#define LEAST_GAIN_PCT 5
#define LEAST_SHARE_OF_PIXELS 0.2

static const char *const plain_advice[CAUSE_COUNT] = {
    [CAUSE_OWN_CODE] = "Find the function with `glspy profile`.",
    [CAUSE_COMPILES] = "Compile and link each program once, before the frames that use it.",
    [CAUSE_CALLS] = "Batch or instance the draws, and sort them by state. `glspy lint` finds redundant calls.",
    [CAUSE_VERTICES] = "Give the costliest draws fewer vertices or a shorter vertex shader, and cull what is unseen.",
    [CAUSE_UPLOADS] = "Upload only what has changed, in the format that the texture has.",
    [CAUSE_ROUND_TRIPS] = "Read back less and less often, through a pixel buffer and a frame later, and drop glFinish.",
    [CAUSE_PRESENTING] = "Try a smaller window, or full screen, where the picture need not be copied.",
    [CAUSE_UNREACHED] = "Capture a frame and run `glspy time` on it, or let diagnose start the program.",
    [CAUSE_IDLE] = ("If that is a frame limiter, shorten its sleep for a higher frame rate. If the program should have "
                    "none, `glspy profile --threads` shows the sleep, lock or read that it waits in."),
    [CAUSE_OTHER_THREAD] = "Find the thread with `glspy profile --threads`.",
    [CAUSE_TAKING_TURNS] = "Let them overlap: drop glFinish, and fetch read-backs, queries and fences a frame later.",
    [CAUSE_VSYNC] = ("Nothing: the program keeps up with the display. For a full verdict on what would limit it next, "
                     "diagnose it with --override no-vsync."),
    [CAUSE_OWN_PACE] = ("Nothing needs to be faster at this pace. For a higher frame rate, raise the program's frame "
                        "limit or turn it off."),
    [CAUSE_NO_LEADER] = "Work on either; each gains at most its share.",
    [CAUSE_CONTRADICTED] = "Diagnose a steadier scene, or look at it with `glspy profile --threads`.",
    [CAUSE_NOISE] = "Give it more --seconds, a steadier scene or a quieter machine.",
};

/* What the experiment is known to save, in percent of the frame, or 0. With few blocks even a large saving has a wide
 * interval, so such a one counts too. */
static double gain(const struct saving *saving)
{
    return saving->is_beyond_noise || saving->pct >= 100 * SUBSTANTIAL ? saving->pct : 0;
}

struct remedy {
    double gain_pct;
    struct bytes text;
};

enum { FILTERING, TEXTURE_SIZE, SHADERS, BLENDING, RESOLUTION, CLEARS, REMEDY_COUNT };

static void advise_on_filtering(struct bytes *text, const struct sampled_textures *textures)
{
    if (textures->anisotropy > 1)
        bytes_printf(text, "Lower the anisotropic filtering, which the costliest draws have at %.0fx.",
                     textures->anisotropy);
    else if (textures->texels > 0)
        bytes_printf(text, "Use a cheaper filter: bilinear instead of trilinear, or nearest where that will do.");
    else
        bytes_printf(text, "Lower any anisotropic filtering, or use a cheaper filter.");
}

static void advise_on_texture_size(struct bytes *text, const struct sampled_textures *textures)
{
    bool is_unknown = !(textures->texels > 0);
    bytes_printf(text, "Shrink the costliest draws' textures");
    if (is_unknown || textures->without_mipmaps > SUBSTANTIAL)
        bytes_printf(text, ", give them mipmaps%s", is_unknown ? " if they have none" : "");
    if (is_unknown || textures->uncompressed > SUBSTANTIAL)
        bytes_printf(text, ", compress them%s", is_unknown ? " if they are not" : "");
    bytes_printf(text, ", or read neighbouring texels from neighbouring pixels.");
}

/* Some experiments also take away what a narrower one does. Each remedy is credited only with what is left. */
static void list_remedies(struct remedy *remedies, const struct saving *savings, const struct facts *facts)
{
    double filtering = gain(&savings[EXPERIMENT_NO_FILTER]), textures = gain(&savings[EXPERIMENT_TEX2X2]);
    /* Where no-filter could not run, 2x2 textures stand for it. */
    if (savings[EXPERIMENT_NO_FILTER].is_partial && facts->textures.anisotropy > 1)
        remedies[FILTERING].gain_pct = textures;
    remedies[FILTERING].gain_pct = fmax(filtering, remedies[FILTERING].gain_pct);
    advise_on_filtering(&remedies[FILTERING].text, &facts->textures);

    remedies[TEXTURE_SIZE].gain_pct = textures - filtering;
    advise_on_texture_size(&remedies[TEXTURE_SIZE].text, &facts->textures);

    remedies[SHADERS].gain_pct = gain(&savings[EXPERIMENT_NULL_FS]) - fmax(textures, filtering);
    bytes_printf(&remedies[SHADERS].text,
                 "Shorten the costliest draws' fragment shaders; `glspy edit` tries a shader live.");

    remedies[BLENDING].gain_pct = gain(&savings[EXPERIMENT_NO_BLEND]);
    bytes_printf(&remedies[BLENDING].text, "Blend fewer or smaller layers, and turn blending off for what is opaque.");

    /* Fewer pixels help with all of the above, so this comes after them. */
    remedies[RESOLUTION].gain_pct = MOSTLY * gain(&savings[EXPERIMENT_HALF_VIEWPORT]);
    bytes_printf(&remedies[RESOLUTION].text, "Render fewer pixels: lower the resolution, or avoid overdraw.");

    /* In a program that we attached to, this difference also holds the writing of pixels. */
    remedies[CLEARS].gain_pct = gain(&savings[EXPERIMENT_FLOOR]) - fmax(0, savings[EXPERIMENT_NO_GEOMETRY].high_pct);
    bytes_printf(&remedies[CLEARS].text, facts->is_attached ? "Clear and write fewer or smaller render targets."
                                                            : "Clear fewer or smaller render targets.");
}

/* Names the remedies from the one that gains most. */
static void advise_on_pixels(struct bytes *text, double pixels, const struct saving *savings, const struct facts *facts)
{
    struct remedy remedies[REMEDY_COUNT] = {0};
    list_remedies(remedies, savings, facts);
    for (;;) {
        struct remedy *best = remedies;
        for (struct remedy *remedy = remedies; remedy < remedies + REMEDY_COUNT; remedy++)
            best = remedy->gain_pct > best->gain_pct ? remedy : best;
        if (best->gain_pct < fmax(LEAST_GAIN_PCT, 100 * LEAST_SHARE_OF_PIXELS * pixels))
            break;
        bytes_printf(text, "%s%s", text->size ? " " : "", bytes_text(&best->text));
        best->gain_pct = 0;
    }
    if (!text->size)
        bytes_printf(text, "No single kind of fragment work stands out. Leave out or cull the costliest draws.");
    for (struct remedy *remedy = remedies; remedy < remedies + REMEDY_COUNT; remedy++)
        bytes_finish(&remedy->text);
}

void advice_write(struct bytes *text, const struct judgement *judgement, const struct saving savings[EXPERIMENT_COUNT],
                  const struct facts *facts)
{
    if (cause_is_pixels(judgement->cause)) {
        advise_on_pixels(text, judgement->parts[CAUSE_PIXELS], savings, facts);
        return;
    }
    bytes_printf(text, "%s", plain_advice[judgement->cause]);
    const struct saving *undrawn = &savings[facts->is_attached ? EXPERIMENT_FLOOR : EXPERIMENT_NO_DRAWS];
    if (cause_is_cpu(judgement->cause) && undrawn->has_run && undrawn->pct < LEAST_GAIN_PCT)
        bytes_printf(text, " Drawing less will not help.");
}
