/* Each fragment adds one step of the format to red. It also sets green, which still shows after a multisample
 * resolve has rounded a partly covered pixel's red to 0. */
#include "replay/questions/trial/canvas.h"

#include <math.h>

static GLuint layers_of(const struct replay_object *framebuffer)
{
    array_for_each(attachment, &framebuffer->entity.attachments) {
        const struct shape *shape = attachment->object ? &attachment->object->shape : NULL;
        if (!shape || !shape->levels.count || gl_call_canonical(&attachment->call) != CMD_glFramebufferTexture)
            continue;
        if (shape->target == GL_TEXTURE_CUBE_MAP || texture_target_is_layered(shape->target))
            return shape->target == GL_TEXTURE_CUBE_MAP ? CUBE_FACES : shape->levels.items->depth;
    }
    return 0;
}

static void attach_new_renderbuffer(const struct gl_dispatch *gl, struct extent size, int samples)
{
    GLuint previous = gl_integer(gl, GL_RENDERBUFFER_BINDING), name;
    gl->GenRenderbuffers(1, &name);
    gl->BindRenderbuffer(GL_RENDERBUFFER, name);
    if (samples && gl->RenderbufferStorageMultisample)
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_RGBA8, size.width, size.height);
    else
        gl->RenderbufferStorage(GL_RENDERBUFFER, gl->can.rgba8_renderbuffers ? GL_RGBA8 : GL_RGB565, size.width,
                                size.height);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    gl->BindRenderbuffer(GL_RENDERBUFFER, previous);
}

static void attach_new_layers(const struct gl_dispatch *gl, struct extent size, GLuint layers)
{
    GLuint previous = bound_texture(gl, GL_TEXTURE_2D_ARRAY), name;
    gl->GenTextures(1, &name);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, name);
    gl->TexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, size.width, size.height, layers);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, name, 0);
    gl->BindTexture(GL_TEXTURE_2D_ARRAY, previous);
}

/* A framebuffer's own colour buffers may be integer formats, which cannot blend, or may be absent. */
static bool replace_colors(struct trial *trial, struct error *error)
{
    const struct gl_dispatch *gl = trial->gl;
    const struct replay_object *framebuffer = trial->target.framebuffer;
    int samples = gl_integer(gl, GL_SAMPLES);
    GLuint layers = layers_of(framebuffer);
    array_for_each(attachment, &framebuffer->entity.attachments)
        if (attachment->point >= GL_COLOR_ATTACHMENT0 && attachment->point <= GL_COLOR_ATTACHMENT15)
            gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment->point, GL_RENDERBUFFER, 0);
    if (layers)
        attach_new_layers(gl, trial->canvas_size, layers);
    else
        attach_new_renderbuffer(gl, trial->canvas_size, samples);
    trial->canvas = framebuffer->name;
    return gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           fail(error,
                "fragments cannot be counted in framebuffer %u: it is incomplete with the colour buffer that counts "
                "them",
                framebuffer->entity.name);
}

static void draw_to_first_buffer(const struct trial *trial)
{
    if (trial->gl->DrawBuffers)
        trial->gl->DrawBuffers(1, &(GLenum){trial->target.surface ? GL_BACK : GL_COLOR_ATTACHMENT0});
}

bool canvas_clear(struct trial *trial, struct error *error)
{
    const struct gl_dispatch *gl = trial->gl;
    struct state_undo undo = {.gl = gl};
    replay_invalidate(trial->replay);
    if (!trial->has_canvas)
        trial->canvas_size = target_extent(trial->replay, trial->target);
    if (!trial->has_canvas && trial->target.framebuffer && !replace_colors(trial, error))
        return false;
    trial->has_canvas = true;
    draw_to_first_buffer(trial);
    STATE_CHANGE(&undo, ColorMask, true, true, true, true);
    STATE_CHANGE(&undo, Disable, GL_SCISSOR_TEST);
    STATE_CHANGE(&undo, Disable, GL_RASTERIZER_DISCARD);
    STATE_CHANGE(&undo, ClearColor, 0, 0, 0, 0);
    gl->Clear(GL_COLOR_BUFFER_BIT);
    state_undo(&undo);
    return true;
}

static int steps_of_red(const struct gl_dispatch *gl)
{
    int bits = gl_integer(gl, GL_RED_BITS);
    return bits > 0 && bits < 8 ? (1 << bits) - 1 : UINT8_MAX;
}

bool canvas_draw(struct trial *trial, enum fragment_test up_to, bool *approximate, struct error *error)
{
    const struct gl_dispatch *gl = trial->gl;
    struct state_undo undo = {.gl = gl};
    if (trial_is_dropped(trial, up_to))
        return true;
    trial_relax(trial, up_to, &undo);
    draw_to_first_buffer(trial);
    STATE_CHANGE(&undo, ColorMask, true, true, true, true);
    STATE_CHANGE(&undo, Enable, GL_BLEND);
    STATE_CHANGE(&undo, Disable, GL_DITHER);
    STATE_CHANGE(&undo, Disable, GL_FRAMEBUFFER_SRGB_EXT);
    STATE_CHANGE(&undo, BlendEquation, GL_FUNC_ADD);
    STATE_CHANGE(&undo, BlendFunc, GL_CONSTANT_COLOR, GL_ONE);
    STATE_CHANGE(&undo, BlendColor, 1.0f / (float)steps_of_red(gl), 1, 0, 1);

    const struct stage_description *fragment = replay_describe_stage(trial->replay, GL_FRAGMENT_SHADER);
    bool needs_own = fragment && up_to >= TEST_DISCARD && !(trial->waived >> TEST_DISCARD & 1) &&
                     (fragment->shader->may_discard || fragment->shader->may_set_depth ||
                      gl->IsEnabled(GL_SAMPLE_ALPHA_TO_COVERAGE));
    bool is_own = needs_own && trial_draw(trial, PAINT_WHITE), drawn = is_own || trial_draw(trial, PAINT_PLAIN);
    state_undo(&undo);
    *approximate |= needs_own != is_own;
    return drawn || fail(error, "the draw's fragments cannot be counted: %s",
                         fragment ? "its shaders do not build with glspy's own fragment shader"
                                  : "the capture has no source for its program; capture with GLSPY_REFUSE_BINARIES=1");
}

void coverage_sum_up(struct coverage *coverage)
{
    double sum_x = 0, sum_y = 0, nearest = INFINITY;
    const uint8_t *count = coverage->counts;
    for (int y = 0; y < coverage->height; y++) {
        for (int x = 0; x < coverage->width; x++, count++) {
            if (!*count)
                continue;
            coverage->fragments += *count;
            coverage->pixels++;
            coverage->most = MAX(*count, coverage->most);
            sum_x += x;
            sum_y += y;
        }
    }
    count = coverage->counts;
    for (int y = 0; coverage->pixels && y < coverage->height; y++) {
        for (int x = 0; x < coverage->width; x++) {
            if (!*count++)
                continue;
            double distance = fabs(x - sum_x / (double)coverage->pixels) + fabs(y - sum_y / (double)coverage->pixels);
            if (distance >= nearest)
                continue;
            nearest = distance;
            coverage->x = x;
            coverage->y = y;
        }
    }
}

static bool read_pixels(struct trial *trial, struct pixels *pixels, struct error *error)
{
    struct target_picture picture;
    if (trial->target.surface) {
        bool done = replay_read_target(trial->replay, (struct buffer_choice){GL_COLOR, 0}, &picture, error);
        *pixels = picture.pixels;
        return done;
    }
    struct gl_image image = {.target = GL_FRAMEBUFFER,
                             .name = trial->canvas,
                             .attachment = GL_COLOR_ATTACHMENT0,
                             .width = trial->canvas_size.width,
                             .height = trial->canvas_size.height,
                             .samples = gl_integer(trial->gl, GL_SAMPLES),
                             .format = gl_format_describe(GL_RGBA8, 0, 0)};
    return image_read(trial->gl, replay_side_context(trial->replay, replay_context(trial->replay)), &image, GL_COLOR,
                      SAMPLE_RESOLVED, pixels) ||
           fail(error, "this driver cannot read back the counted fragments");
}

bool canvas_read(struct trial *trial, struct coverage *coverage, struct error *error)
{
    AUTO(pixels_finish) struct pixels pixels = {0};
    if (!read_pixels(trial, &pixels, error))
        return false;
    size_t total = (size_t)pixels.width * pixels.height, size = pixel_size(pixels.format, pixels.type);
    int steps = steps_of_red(trial->gl);
    coverage->width = pixels.width;
    coverage->height = pixels.height;
    coverage->counts = memory_zeroed(total);
    for (size_t i = 0; i < total; i++) {
        double value[4];
        if (size == 4 && !((const uint32_t *)pixels.data)[i])
            continue;
        pixels_get(&pixels, i, value);
        coverage->counts[i] = (uint8_t)fmax(fmin(round(value[0] * steps), steps), value[1] > 0);
    }
    coverage_sum_up(coverage);
    coverage->saturated = coverage->most == steps;
    bool is_srgb = trial->target.surface && trial->target.surface->format.srgb;
    coverage->approximate |=
        gl_integer(trial->gl, GL_SAMPLES) > 1 || (is_srgb && !trial->gl->has.EXT_sRGB_write_control);
    return true;
}

bool coverage_measure(struct trial *trial, enum fragment_test up_to, struct coverage *coverage, struct error *error)
{
    struct state_undo undo = {.gl = trial->gl};
    *coverage = (struct coverage){0};
    trial_mask_depth_stencil(&undo);
    bool drawn = canvas_clear(trial, error) && canvas_draw(trial, up_to, &coverage->approximate, error);
    state_undo(&undo);
    return drawn && canvas_read(trial, coverage, error);
}

void coverage_finish(struct coverage *coverage)
{
    free(coverage->counts);
    coverage->counts = NULL;
}
