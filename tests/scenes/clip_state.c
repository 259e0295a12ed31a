/* Clip control, clip distances, depth clamping, a clamped polygon offset and a depth write mask, all left from the
 * frame before. */
#define SCENE_ES 30
#include "scene.h"

static void set_unusual_state(void)
{
    EXT(glClipControlEXT)(GL_UPPER_LEFT_EXT, GL_ZERO_TO_ONE_EXT);
    EXT(glPolygonOffsetClampEXT)(40.0f, 0.0f, 0.125f);
    glEnable(GL_DEPTH_CLAMP_EXT);
    glEnable(GL_CLIP_DISTANCE1_EXT);
    glDepthMask(GL_FALSE);
}

static void setup(void)
{
    need_extension("GL_EXT_clip_control");
    need_extension("GL_EXT_clip_cull_distance");
    need_extension("GL_EXT_depth_clamp");
    need_extension("GL_EXT_polygon_offset_clamp");
    new_program("#version 300 es\n#extension GL_EXT_clip_cull_distance : require\nin vec2 pos; out vec2 uv;\n"
                "void main() {\n"
                "    uv = pos * 0.5 + 0.5;\n"
                "    gl_Position = vec4(pos, pos.x * 0.75 + 0.25, 1.0);\n"
                "    gl_ClipDistance[0] = pos.y;\n"
                "    gl_ClipDistance[1] = 1.0 - pos.x * 0.5 - pos.y;\n"
                "}",
                FS300 "out vec4 colour; void main() { colour = vec4(uv, 0.75, 1.0); }");
    new_quad();
    glClearDepthf(0.75f);
    clear_all();
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    set_unusual_state();
}

static void frame(int n)
{
    clear();
    draw_rect(2 * n, 0, 50, 40);

    EXT(glClipControlEXT)(GL_LOWER_LEFT_EXT, GL_NEGATIVE_ONE_TO_ONE_EXT);
    EXT(glPolygonOffsetClampEXT)(0.0f, 0.0f, 0.0f);
    glDisable(GL_DEPTH_CLAMP_EXT);
    glDisable(GL_CLIP_DISTANCE1_EXT);
    draw_rect(10, 30 + n, 50, 28);
    set_unusual_state();
}
