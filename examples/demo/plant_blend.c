/* Bound by blending: ground mist is built up from many nearly clear, screen-wide layers with a trivial shader. */
#include "plant.h"

enum { LAYER_COUNT = 200 };

static const char layer_source[] = GLSL_HEADER "out vec4 color;\n"
                                               "void main() {\n"
                                               "    color = vec4(1.0, 0.85, 0.9, 0.002);\n"
                                               "}\n";

static const char overlay_source[] = GLSL_HEADER "uniform sampler2D image;\n"
                                                 "in vec2 uv;\n"
                                                 "out vec4 color;\n"
                                                 "void main() {\n"
                                                 "    color = texture(image, uv) * 0.6;\n"
                                                 "}\n";

static GLuint layer_program, overlay_program;
static struct target mist;

static void init_mist(const struct target *picture)
{
    /* One layer is too faint for eight bits. */
    mist = target_create("mist", GL_RGB10_A2, picture->width, picture->height);
    layer_program = program_create("mist layer", cover_vertex_source, layer_source);
    overlay_program = program_create("mist overlay", cover_vertex_source, overlay_source);
}

static void draw_mist(const struct view *view, const struct target *picture)
{
    (void)view;
    target_bind(&mist);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(layer_program);
    for (int layer = 1; layer <= LAYER_COUNT; layer++) {
        glViewport(0, 0, mist.width, mist.height * layer / LAYER_COUNT);
        draw_cover();
    }

    target_bind(picture);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
    glUseProgram(overlay_program);
    glBindTexture(GL_TEXTURE_2D, mist.texture);
    draw_cover();
    glDisable(GL_BLEND);
}

const struct plant plant_blend = {"blend", "mist", "mist made of hundreds of screen-wide layers", init_mist, draw_mist};
