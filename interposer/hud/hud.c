#include "interposer/hud/hud.h"

#include "common/gl/program/shaders.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/hud/panel.h"
#include "interposer/timing/frames.h"

enum { KEPT_BUFFERS = 4, ROWS_FOR_EACH_SCALE = 480 };
#define REPAINT_NS (NS_PER_SECOND / 10)

static const char copy_source[] =
    "precision mediump float; uniform sampler2D image; uniform vec4 place;\n"
    "void main() { gl_FragColor = texture2D(image, (gl_FragCoord.xy - place.xy) * place.zw); }";

struct box {
    int x, y, width, height;
};

/* What the HUD covered in one frame. */
struct cover {
    GLuint texture;
    struct box box;
    uint64_t swap; /* of the surface, from 1 */
};

struct hud_painter {
    struct side_context side;
    bool failed;
    GLint place_location;
    GLuint panel_texture;
    int64_t painted_ns;
    struct cover covers[KEPT_BUFFERS];
    uint64_t uncovered_after; /* this many swaps: a second query of the age must not paint over new drawing */
};

static GLuint new_texture(const struct gl_dispatch *gl)
{
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static bool give_up(struct hud_painter *hud, const char *why)
{
    message("there will be no HUD: %s; use `glspy watch` instead", why);
    hud->failed = true;
    return false;
}

static bool prepare(struct hud_painter *hud, const struct gl_dispatch *gl)
{
    if (!side_context_enter(&hud->side, gl))
        return give_up(hud, "the driver gives no second context");
    GLuint program = side_context_use_program(&hud->side, copy_source);
    hud->place_location = program ? gl->GetUniformLocation(program, "place") : -1;
    hud->panel_texture = new_texture(gl);
    gl->Disable(GL_DITHER);
    side_context_leave(&hud->side);
    return program || give_up(hud, "its shader did not build");
}

static bool enter(const struct context *context)
{
    struct hud_painter *hud = context->hud;
    return context->egl->MakeCurrent(context->display, context->draw->handle, context->draw->handle,
                                     hud->side.context) ||
           give_up(hud, "the driver lets no second context draw to this surface");
}

static void leave(const struct context *context)
{
    context->egl->MakeCurrent(context->display, context->draw->handle, context->read->handle, context->handle);
}

static void draw_texture(const struct context *context, GLuint texture, struct box box, bool top_first)
{
    const struct gl_dispatch *gl = &context->gl;
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->Viewport(box.x, box.y, box.width, box.height);
    gl->Uniform4f(context->hud->place_location, (float)box.x, (float)(top_first ? box.y + box.height : box.y),
                  1.0f / (float)box.width, (top_first ? -1.0f : 1.0f) / (float)box.height);
    cover_draw(gl);
}

static bool can_copy_exactly(const struct gl_dispatch *gl, const struct surface_format *format)
{
    return format->red <= 8 && !format->is_float && !format->samples &&
           (!format->srgb || (gl->can.sized_texture_formats && format->alpha));
}

static void keep_cover(const struct context *context, struct box box)
{
    const struct gl_dispatch *gl = &context->gl;
    const struct surface *surface = context->draw;
    struct cover *cover = &context->hud->covers[surface_keeps_contents(surface) ? 0 : surface->swaps % KEPT_BUFFERS];
    bool fits = cover->texture && cover->box.width == box.width && cover->box.height == box.height;
    *cover = (struct cover){cover->texture ?: new_texture(gl), box, surface->swaps};
    gl->BindTexture(GL_TEXTURE_2D, cover->texture);
    GLenum format = surface->format.srgb ? GL_SRGB8_ALPHA8 : surface->format.alpha ? GL_RGBA : GL_RGB;
    if (fits)
        gl->CopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, box.x, box.y, box.width, box.height);
    else
        gl->CopyTexImage2D(GL_TEXTURE_2D, 0, format, box.x, box.y, box.width, box.height, 0);
}

static void repaint_if_due(struct hud_painter *hud, const struct gl_dispatch *gl)
{
    static struct panel panel;
    if (clock_now_ns() - hud->painted_ns < REPAINT_NS)
        return;
    hud->painted_ns = clock_now_ns();
    panel_paint(&panel);
    gl->BindTexture(GL_TEXTURE_2D, hud->panel_texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, PANEL_WIDTH, PANEL_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, panel.pixels);
}

static bool draw_panel(struct context *context)
{
    struct surface *surface = context->draw;
    if (!context->hud) {
        context->hud = NEW(struct hud_painter);
        context->hud->side.egl = context->egl;
        prepare(context->hud, &context->gl);
    }
    struct hud_painter *hud = context->hud;
    bool can_uncover = can_copy_exactly(&context->gl, &surface->format);
    if (hud->failed)
        return false;
    if (surface_keeps_contents(surface) && !can_uncover)
        return give_up(hud, "this surface keeps its picture, and what the HUD covers could not be put back exactly");
    if (clock_now_ns() - hud->painted_ns >= REPAINT_NS)
        surface_refresh_size(surface);
    int scale = 1 + surface->height / ROWS_FOR_EACH_SCALE;
    struct box box = {0, surface->height - PANEL_HEIGHT * scale, PANEL_WIDTH * scale, PANEL_HEIGHT * scale};
    if (!enter(context))
        return false;
    repaint_if_due(hud, &context->gl);
    if (can_uncover && (surface_keeps_contents(surface) || surface->age_asked))
        keep_cover(context, box);
    draw_texture(context, hud->panel_texture, box, true);
    leave(context);
    return true;
}

static bool put_back(struct context *context, const struct cover *cover)
{
    if (!enter(context))
        return false;
    draw_texture(context, cover->texture, cover->box, false);
    leave(context);
    return true;
}

/* Draws the cover, or else the panel, outside the frame's time. Time off the processor is spent waiting for the
 * program's own rendering, and so stays in it. */
static bool paint(struct context *context, const struct cover *cover)
{
    int64_t start = wait_begin(), start_cpu = clock_thread_cpu_ns();
    bool done = cover ? put_back(context, cover) : draw_panel(context);
    int64_t own = clock_thread_cpu_ns() - start_cpu;
    wait_end(WAIT_GPU, start + own);
    frames_leave_out(own);
    return done;
}

bool hud_draw(struct context *context)
{
    return paint(context, NULL);
}

void hud_after_swap(struct context *context)
{
    if (surface_keeps_contents(context->draw))
        paint(context, &context->hud->covers[0]);
}

bool hud_uncover(struct context *context, int age)
{
    const struct surface *surface = context->draw;
    if (!context->hud || context->hud->failed || surface_keeps_contents(surface) || !surface_is_main(surface))
        return true;
    uint64_t swap = surface->swaps + 1 - age;
    struct cover *cover = &context->hud->covers[swap % KEPT_BUFFERS];
    if (context->hud->uncovered_after == surface->swaps)
        return true;
    egl_work_begin();
    bool done = cover->swap == swap && paint(context, cover);
    egl_work_end();
    context->hud->uncovered_after = done ? surface->swaps : 0;
    return done;
}

void hud_forget_context(struct context *context)
{
    if (context->hud)
        side_context_finish(&context->hud->side, NULL);
    free(context->hud);
}
