#include "interposer/hud/hud.h"

#include "common/gl/program/shaders.h"
#include "interposer/egl/egl_hooks.h"
#include "interposer/egl/surfaces.h"
#include "interposer/hud/panel.h"
#include "interposer/intercept.h"
#include "interposer/timing/frames.h"

enum { KEPT_BUFFERS = 4, ROWS_FOR_EACH_SCALE = 480 };
#define REPAINT_NS (NS_PER_SECOND / 10)

static const char copy_source[] = GLSL_BEST_PRECISION "uniform BEST sampler2D image; varying vec2 place;\n"
                                                      "void main() { gl_FragColor = texture2D(image, place); }";

/* As EGL takes a rectangle. */
struct box {
    EGLint x, y, width, height;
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
    GLuint panel_texture;
    int64_t painted_ns;
    struct cover covers[KEPT_BUFFERS];
    uint64_t last_swap; /* that showed the HUD */

    /* These count swaps as a cover does, and so name the frame that ends with that swap. */
    uint64_t age_asked_in, damage_set_in;
    struct box damaged_box; /* what was added to that frame's damage region for the panel */

    const struct cover *due; /* is to be put back before the program uses its buffer */
    bool watches_access;
};

static int painters_watching_access;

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
    gl = hud->side.gl;
    if (gl->version.api == GL_API_DESKTOP && gl->can.sized_texture_formats)
        gl->Enable(GL_FRAMEBUFFER_SRGB_EXT); /* as it is in ES, so that a cover goes back as it was */
    GLuint program = side_context_use_program(&hud->side, copy_source);
    hud->panel_texture = new_texture(gl);
    gl->Disable(GL_DITHER);
    side_context_leave(&hud->side);
    return program || give_up(hud, "its shader did not build");
}

/* The functions of the painter's context. */
static const struct gl_dispatch *painter_gl(const struct context *context)
{
    return context->draw->hud->side.own_gl ?: &context->gl;
}

static bool enter(const struct context *context)
{
    struct hud_painter *hud = context->draw->hud;
    return context->egl->MakeCurrent(context->display, context->draw->handle, context->draw->handle,
                                     hud->side.context) ||
           give_up(hud, "the driver lets no second context draw to this surface");
}

static void leave(const struct context *context)
{
    context->egl->MakeCurrent(context->display, context->draw->handle, context->read->handle, context->handle);
}

static void draw_texture(const struct context *context, GLuint texture, struct box box)
{
    const struct gl_dispatch *gl = painter_gl(context);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->Viewport(box.x, box.y, box.width, box.height);
    cover_draw(gl);
}

static bool can_copy_exactly(const struct gl_dispatch *gl, const struct surface_format *format)
{
    return format->red <= 8 && !format->is_float && !format->samples &&
           (!format->srgb || (gl->can.sized_texture_formats && format->alpha));
}

static void keep_cover(const struct context *context, struct box box)
{
    const struct gl_dispatch *gl = painter_gl(context);
    const struct surface *surface = context->draw;
    struct cover *cover = &surface->hud->covers[surface_keeps_contents(surface) ? 0 : surface->swaps % KEPT_BUFFERS];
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

static struct hud_painter *painter_of(struct context *context)
{
    struct surface *surface = context->draw;
    if (!surface->hud) {
        surface->hud = NEW(struct hud_painter);
        surface->hud->side.egl = context->egl;
        prepare(surface->hud, &context->gl);
    }
    return surface->hud;
}

static struct box panel_box(const struct surface *surface)
{
    int scale = 1 + surface->height / ROWS_FOR_EACH_SCALE;
    return (struct box){0, surface->height - PANEL_HEIGHT * scale, PANEL_WIDTH * scale, PANEL_HEIGHT * scale};
}

static bool draw_panel(struct context *context)
{
    struct surface *surface = context->draw;
    struct hud_painter *hud = painter_of(context);
    bool can_uncover = can_copy_exactly(painter_gl(context), &surface->format);
    if (hud->failed)
        return false;
    if (surface_keeps_contents(surface) && !can_uncover)
        return give_up(hud, "this surface keeps its picture, and what the HUD covers could not be put back exactly");
    if (clock_now_ns() - hud->painted_ns >= REPAINT_NS)
        surface_refresh_size(surface);
    bool is_confined = surface->damage_set_in == surface->swaps;
    if (is_confined && hud->damage_set_in != surface->swaps)
        return false;
    struct box box = is_confined ? hud->damaged_box : panel_box(surface);
    if (!enter(context))
        return false;
    repaint_if_due(hud, painter_gl(context));
    if (can_uncover && (surface_keeps_contents(surface) || surface->age_asked))
        keep_cover(context, box);
    draw_texture(context, hud->panel_texture, box);
    hud->last_swap = surface->swaps;
    leave(context);
    return true;
}

static bool put_back(struct context *context, const struct cover *cover)
{
    if (!enter(context))
        return false;
    draw_texture(context, cover->texture, cover->box);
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
        paint(context, &context->draw->hud->covers[0]);
}

bool hud_changes_picture(const struct surface *surface)
{
    return surface->hud && surface->hud->last_swap && surface->hud->last_swap + 1 >= surface->swaps;
}

static bool is_wanted_on(const struct surface *surface)
{
    return settings.hud && surface_is_main(surface) && !(surface->hud && surface->hud->failed);
}

static void watch_access(struct hud_painter *hud, bool watch)
{
    if (hud->watches_access == watch)
        return;
    hud->watches_access = watch;
    painters_watching_access += watch ? 1 : -1;
    intercept_select_tables();
}

bool hud_watches_access(void)
{
    return painters_watching_access > 0;
}

/* With EGL_KHR_partial_update, drawing before the program has set its damage region would leave the whole buffer
 * undefined. So the cover is only chosen here, and put back by hud_uncover. */
bool hud_allows_age(struct context *context, int age)
{
    const struct surface *surface = context->draw;
    struct hud_painter *hud = surface->hud;
    if (surface_keeps_contents(surface))
        return true;
    if (!hud)
        return !is_wanted_on(surface);
    uint64_t frame = surface->swaps + 1, swap = frame - age;
    const struct cover *cover = &hud->covers[swap % KEPT_BUFFERS];
    bool has_cover = cover->texture && cover->swap == swap && !hud->failed;
    /* A second query in one frame must not paint over new drawing. */
    if (hud->age_asked_in != frame)
        hud->due = has_cover ? cover : NULL;
    hud->age_asked_in = frame;
    shim_lock();
    watch_access(hud, has_cover);
    shim_unlock();
    return has_cover || (hud->last_swap < swap && !is_wanted_on(surface));
}

static bool has_due_cover(const struct context *context)
{
    return context->draw && context->draw->hud && context->draw->hud->due;
}

void hud_uncover(struct context *context)
{
    if (!has_due_cover(context) || !context_is_ready(context))
        return;
    const struct cover *cover = context->draw->hud->due;
    context->draw->hud->due = NULL;
    egl_work_begin();
    paint(context, cover);
    egl_work_end();
}

static void on_access(struct context *context, struct gl_call *call, const struct hook *next)
{
    unsigned flags = gl_call_command(call)->flags;
    if (((flags & COMMAND_RENDERS) && !context->framebuffers.draw) ||
        ((flags & COMMAND_READS_FRAMEBUFFER) && !context->framebuffers.read))
        hud_uncover(context);
    forward(context, call, next);
}

hook_function *hud_hook(enum gl_command_id canonical)
{
    return gl_commands[canonical].flags & (COMMAND_RENDERS | COMMAND_READS_FRAMEBUFFER) ? on_access : NULL;
}

int hud_damage(struct context *context, EGLint rectangles[HUD_MOST_RECTANGLES * 4])
{
    struct surface *surface = context->draw;
    struct box boxes[HUD_MOST_RECTANGLES];
    int count = 0;
    if (has_due_cover(context))
        boxes[count++] = surface->hud->due->box;
    if (is_wanted_on(surface)) {
        struct hud_painter *hud = painter_of(context);
        hud->damage_set_in = surface->swaps + 1;
        boxes[count++] = hud->damaged_box = panel_box(surface);
    }
    memcpy(rectangles, boxes, count * sizeof *boxes);
    return count;
}

void hud_forget_surface(struct surface *surface)
{
    if (!surface->hud)
        return;
    watch_access(surface->hud, false);
    egl_work_begin();
    side_context_finish(&surface->hud->side, NULL);
    egl_work_end();
    free(surface->hud);
}
