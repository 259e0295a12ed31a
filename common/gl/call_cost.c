#include "common/gl/call_cost.h"

const char *const cost_kind_names[COST_KIND_COUNT] = {
    "", "drawing", "shader compile", "upload", "read-back", "wait for the GPU", "copy", "compute", "swap",
};

enum cost_kind command_cost_kind(enum gl_command_id canonical)
{
    switch (canonical) {
    case CMD_glCompileShader:
    case CMD_glLinkProgram:
    case CMD_glProgramBinary:
    case CMD_glCreateShaderProgramv:
    case CMD_glGetShaderiv: /* these wait for a driver that compiles in the background */
    case CMD_glGetProgramiv:
        return COST_COMPILE;
    case CMD_glBufferData:
    case CMD_glBufferSubData:
    case CMD_glBufferStorageEXT:
    case CMD_glMapBufferRange:
    case CMD_glMapBufferOES:
    case CMD_glFlushMappedBufferRange:
    case CMD_glUnmapBuffer:
    case CMD_glTexImage2D:
    case CMD_glTexImage3D:
    case CMD_glTexSubImage2D:
    case CMD_glTexSubImage3D:
    case CMD_glTexStorage2D:
    case CMD_glTexStorage3D:
    case CMD_glCompressedTexImage2D:
    case CMD_glCompressedTexImage3D:
    case CMD_glCompressedTexSubImage2D:
    case CMD_glCompressedTexSubImage3D:
    case CMD_glTexImage1D:
    case CMD_glTexSubImage1D:
    case CMD_glNamedBufferData:
    case CMD_glNamedBufferDataEXT:
    case CMD_glNamedBufferSubData:
    case CMD_glNamedBufferStorage:
    case CMD_glMapNamedBuffer:
    case CMD_glMapNamedBufferRange:
    case CMD_glFlushMappedNamedBufferRange:
    case CMD_glUnmapNamedBuffer:
    case CMD_glTextureStorage2D:
    case CMD_glTextureStorage3D:
    case CMD_glTextureSubImage1D:
    case CMD_glTextureSubImage2D:
    case CMD_glTextureSubImage3D:
    case CMD_glTextureImage2DEXT:
    case CMD_glTextureSubImage2DEXT:
    case CMD_glCompressedTextureSubImage2D:
    case CMD_glCompressedTextureSubImage3D:
        return COST_UPLOAD;
    case CMD_glReadPixels:
    case CMD_glReadnPixels:
    case CMD_glGetTexImage:
    case CMD_glGetnTexImage:
    case CMD_glGetTextureImage:
    case CMD_glGetTextureSubImage:
    case CMD_glGetCompressedTexImage:
    case CMD_glGetBufferSubData:
    case CMD_glGetNamedBufferSubData:
        return COST_READ_BACK;
    case CMD_glBlitFramebuffer:
    case CMD_glCopyImageSubData:
    case CMD_glCopyBufferSubData:
    case CMD_glCopyTexImage2D:
    case CMD_glCopyTexSubImage2D:
    case CMD_glCopyTexSubImage3D:
    case CMD_glGenerateMipmap:
    case CMD_glBlitNamedFramebuffer:
    case CMD_glCopyNamedBufferSubData:
    case CMD_glCopyTextureSubImage2D:
    case CMD_glCopyTextureSubImage3D:
    case CMD_glGenerateTextureMipmap:
    case CMD_glAccum:
        return COST_COPY;
    case CMD_glDispatchCompute:
    case CMD_glDispatchComputeIndirect:
        return COST_COMPUTE;
    case CMD_eglSwapBuffers:
    case CMD_glXSwapBuffers:
        return COST_SWAP;
    default:
        return gl_commands[canonical].flags & COMMAND_WAITS                    ? COST_WAIT
               : gl_commands[canonical].flags & (COMMAND_DRAW | COMMAND_CLEAR) ? COST_DRAW
                                                                               : COST_NONE;
    }
}

GLbitfield call_map_access(const struct gl_call *call)
{
    switch (gl_call_canonical(call)) {
    case CMD_glMapBufferRange:
    case CMD_glMapNamedBufferRange:
        return call->args[3].u;
    case CMD_glMapBufferOES:
    case CMD_glMapNamedBuffer:
        return (call->args[1].u != GL_WRITE_ONLY ? GL_MAP_READ_BIT : 0) |
               (call->args[1].u != GL_READ_ONLY ? GL_MAP_WRITE_BIT : 0);
    default:
        return 0;
    }
}

enum cost_kind call_cost_kind(const struct gl_call *call)
{
    enum gl_command_id id = gl_call_canonical(call);
    enum cost_kind kind = command_cost_kind(id);
    if (call_map_access(call) & GL_MAP_READ_BIT)
        return COST_READ_BACK;
    bool only_asks = id == CMD_glClientWaitSync
                         ? call->args[2].u == 0
                         : kind == COST_WAIT && id != CMD_glFinish && call->args[1].u != GL_QUERY_RESULT;
    return only_asks ? COST_NONE : kind;
}
