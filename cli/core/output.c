#include "cli/core/output.h"

#include <fcntl.h>
#include <stdarg.h>
#include <unistd.h>

#include "common/base/bytes.h"

enum { MOST_MARKS_SHOWN = 8, LINE_WIDTH = 100, BAR_WIDTH = 30 };

static FILE *reserved_output;

void reserve_output_for_json(void)
{
    reserved_output = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    if (reserved_output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
}

FILE *json_output(void)
{
    return reserved_output ?: stdout;
}

void print_json(const cJSON *value)
{
    AUTO_FREE char *text = cJSON_PrintUnformatted(value);
    fprintf(json_output(), "%s\n", text);
}

int print_failure(bool json, const struct error *error)
{
    message("%s", printable(error->text));
    if (json) {
        AUTO_JSON cJSON *answer = cJSON_CreateObject();
        json_add_text(answer, "error", error->text);
        print_json(answer);
    }
    return EXIT_UNUSABLE;
}

void append_printable(struct bytes *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool is_c1 = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0; /* U+009B does what ESC [ does */
        at += is_c1;
        if (is_c1 || *at < ' ' || *at == 0x7f)
            bytes_printf(out, "\\x%02x", *at);
        else
            bytes_append(out, at, 1);
    }
}

const char *printable(const char *text)
{
    static struct bytes buffers[4];
    static unsigned next;
    struct bytes *out = &buffers[next++ % 4];
    out->size = 0;
    append_printable(out, text);
    return bytes_text(out);
}

int print_from(const cJSON *object, const char *template, ...)
{
    AUTO_FREE char *format = template_fill(template, object, append_printable);
    va_list values;
    va_start(values, template);
    int length = vprintf(format, values);
    va_end(values);
    return length;
}

void print_list(const cJSON *object, const char *key, const char *heading, const char *row)
{
    if (json_length(object, key))
        print_from(object, heading, NULL);
    json_for_each(item, object, key)
        print_from(item, row, NULL);
}

const char *plural(double count)
{
    return count == 1 ? "" : "s";
}

void print_caveats(const cJSON *answer)
{
    AUTO_JSON cJSON *caveats = answer_caveats(answer, "warning: ", MOST_MARKS_SHOWN);
    fflush(stdout);
    json_for_each_in(caveat, caveats)
        message("%s", printable(caveat->valuestring));
}

int print_answer(const struct arguments *arguments, cJSON *answer, void (*print_text)(const cJSON *answer),
                 const struct error *error)
{
    if (!answer)
        return print_failure(arguments->json, error);
    print_caveats(answer);
    (arguments->json ? print_json : print_text)(answer);
    cJSON_Delete(answer);
    return EXIT_DONE;
}

void print_paragraph(const char *text)
{
    for (text = printable(text); *text; text += strspn(text, " ")) {
        size_t length = strlen(text);
        if (length > LINE_WIDTH) {
            const char *space = memrchr(text, ' ', LINE_WIDTH + 1);
            length = space ? (size_t)(space - text) : strcspn(text, " ");
        }
        printf("  %.*s\n", (int)length, text);
        text += length;
    }
}

static bool shows_progress;

void print_progress(const char *format, ...)
{
    if (!(shows_progress = isatty(STDERR_FILENO)))
        return;
    va_list values;
    va_start(values, format);
    fputs("\r\033[Kglspy: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\r', stderr);
    va_end(values);
}

void show_progress(double spent_s, double limit_s)
{
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        bar[i] = i < BAR_WIDTH * spent_s / limit_s ? '#' : '.';
    print_progress("experimenting [%s] %.0f of at most %g s", bar, spent_s, limit_s);
}

void clear_progress(void)
{
    if (shows_progress)
        fputs("\r\033[K", stderr);
    shows_progress = false;
}

void print_shader_errors(const char *name, const cJSON *lines)
{
    json_for_each_in(item, lines) {
        const char *source = json_optional_string(item, "source");
        double line = json_optional_number(item, "line");
        fprintf(stderr, line ? "%s:%.0f" : "%s", printable(name), line);
        fprintf(stderr, ": %s\n", printable(json_string(item, "message")));
        if (line)
            fprintf(stderr, "%6.0f | %s\n", line, printable(source + strspn(source, " \t")));
    }
}
