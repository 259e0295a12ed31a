/* What a draw or dispatch would run with. */
#include "replay/engine/session.h"

struct record_programs record_programs(struct replay *replay, const struct record *record)
{
    const struct gl_dispatch *gl = &replay->gl;
    struct record_programs programs = {0};
    if (!record_is_draw(record) && !record_is_dispatch(record))
        return programs;
    if (replay->current->program)
        return (struct record_programs){1, {replay->current->program}};
    struct draw_programs names = {0};
    GLint pipeline = gl->BindProgramPipeline ? gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING) : 0;
    if (record_is_draw(record))
        names = draw_programs_get(gl);
    else if (pipeline)
        gl->GetProgramPipelineiv(pipeline, GL_COMPUTE_SHADER, (GLint *)&names.names[names.count++]);
    for (int i = 0; i < names.count; i++)
        if ((programs.objects[programs.count] = object_named(replay, OBJECT_PROGRAM, names.names[i])))
            programs.count++;
    return programs;
}
