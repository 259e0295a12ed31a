/* Fences from set-up and from two frames before, waited for, asked about and deleted. */
#define SCENE_ES 30
#include "scene.h"

static GLuint painter;
static GLsync from_setup, ring[2];

static GLsync new_fence(void)
{
    return glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

static void setup(void)
{
    painter = new_painter();
    new_quad();
    clear();
    from_setup = new_fence();
    ring[0] = new_fence();
    ring[1] = new_fence();
}

static void frame(int n)
{
    GLsync old = ring[n % 2];
    GLint status = 0;
    GLsizei length = 0;
    glWaitSync(from_setup, 0, GL_TIMEOUT_IGNORED);
    GLenum result = glClientWaitSync(old, GL_SYNC_FLUSH_COMMANDS_BIT, 30000000000u);
    glGetSynciv(old, GL_SYNC_STATUS, 1, &length, &status);
    EXPECT(result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED);
    EXPECT(status == GL_SIGNALED && length == 1 && glIsSync(old));
    glDeleteSync(old);
    EXPECT(!glIsSync(old));
    glDeleteSync(NULL);

    paint_step(painter, n);
    ring[n % 2] = new_fence();
}
