/* The calls of EXT_memory_object that need no foreign memory, and the compiler thread hint. */
#define SCENE_ES 30
#include "scene.h"

static GLuint painter;

static void setup(void)
{
    need_extension("GL_EXT_memory_object");
    need_extension("GL_KHR_parallel_shader_compile");
    painter = new_painter();
    new_quad();
    clear();
}

static void frame(int n)
{
    const GLint yes = GL_TRUE;
    GLint dedicated = GL_FALSE;
    GLuint memory;
    EXT(glCreateMemoryObjectsEXT)(1, &memory);
    EXT(glMemoryObjectParameterivEXT)(memory, GL_DEDICATED_MEMORY_OBJECT_EXT, &yes);
    EXT(glGetMemoryObjectParameterivEXT)(memory, GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
    EXPECT(dedicated && EXT(glIsMemoryObjectEXT)(memory));
    EXT(glDeleteMemoryObjectsEXT)(1, &memory);
    EXT(glGetUnsignedBytevEXT)(GL_DRIVER_UUID_EXT, exact_memory(GL_UUID_SIZE_EXT));
    EXT(glGetUnsignedBytei_vEXT)(GL_DEVICE_UUID_EXT, 0, exact_memory(GL_UUID_SIZE_EXT));
    EXT(glMaxShaderCompilerThreadsKHR)(1);
    paint_step(painter, n);
}
