#include "common/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

#include "common/base/clock.h"
#include "common/base/files.h"

char *text_skip_byte_order_mark(char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

bool text_file_read(struct text_file *file, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
    if (!S_ISREG(status.st_mode) || !file_read(path, &file->contents))
        return false;
    file->modified_ns = status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec;
    char *at = bytes_text(&file->contents), *end = at + file->contents.size;
    at = text_skip_byte_order_mark(at);
    while (at < end) {
        char *line = *array_add(&file->lines) = at;
        while (at < end && *at != '\n' && *at != '\r')
            at++;
        size_t length = at - line;
        at += at < end && at[0] == '\r' && at[1] == '\n' ? 2 : 1;
        line[length] = '\0';
    }
    return true;
}

void text_file_finish(struct text_file *file)
{
    bytes_finish(&file->contents);
    array_finish(&file->lines);
}

char *text_trim(char *text)
{
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    while (isspace((unsigned char)*text))
        text++;
    return text;
}
