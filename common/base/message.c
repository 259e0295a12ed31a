#include "common/base/message.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/base/files.h"

void (*message_sink)(const char *line, size_t length);

void message(const char *format, ...)
{
    int saved_errno = errno;
    char line[2048] = "glspy: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length - 1, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';
    if (message_sink)
        message_sink(line, length);
    else
        file_write_all(STDERR_FILENO, line, length);
    errno = saved_errno;
}

void error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}
