#include "profiler/question.h"

#include "profiler/file/file.h"
#include "profiler/file/gmon.h"
#include "profiler/threads/schedule.h"

bool open_profile_read(struct open_profile *opened, const char *path, const char *program, struct error *error)
{
    *opened = (struct open_profile){0};
    if (program && gmon_is_in(program)) /* gprof takes the program first, so accept that order too */
        opened->profile = gmon_read(program, path, error);
    else if (gmon_is_in(path) && program)
        opened->profile = gmon_read(path, program, error);
    else if (gmon_is_in(path))
        error_set(error, "%s has no names without its program; write glspy report %s ./program", path, path);
    else if ((opened->profile = profile_read(path, error)) && program)
        return fail(error, "only a gmon.out needs its program; leave out %s, or give it to `glspy symbolicate`",
                    program);
    return opened->profile;
}

void open_profile_close(struct open_profile *opened)
{
    schedule_destroy(opened->schedule);
    profile_destroy(opened->profile);
    *opened = (struct open_profile){0};
}
