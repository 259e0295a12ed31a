#include "common/options/settings.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "common/base/bytes.h"
#include "common/base/memory.h"

#define SPACES " \t\r\n"

const char *const frame_end_names[] = {"swap", "finish", "flush", "readpixels"};
#define OVERRIDE_NAME(id, name, description) name,
#define OVERRIDE_DESCRIPTION(id, name, description) description,
const char *const override_names[] = {OVERRIDES(OVERRIDE_NAME)};
const char *const override_descriptions[] = {OVERRIDES(OVERRIDE_DESCRIPTION)};

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, SPACES);
}

static bool is_word(const char *text, const char *word)
{
    text = skip_spaces(text);
    return strncasecmp(text, word, strlen(word)) == 0 && *skip_spaces(text + strlen(word)) == '\0';
}

/* Takes a number and the spaces around it. */
static bool take_number(const char **text, uint64_t *number)
{
    const char *start = skip_spaces(*text);
    if (!isdigit((unsigned char)*start))
        return false;
    char *end;
    errno = 0;
    *number = strtoull(start, &end, 10);
    *text = skip_spaces(end);
    return errno == 0 && *number <= INT64_MAX;
}

/* "A", which sets both numbers, or "A<separator>B". Returns how many there were, or 0. */
static int take_pair(const char *text, char separator, uint64_t *a, uint64_t *b)
{
    if (!take_number(&text, a))
        return 0;
    *b = *a;
    if (*text == '\0')
        return 1;
    return tolower((unsigned char)*text++) == separator && take_number(&text, b) && *text == '\0' ? 2 : 0;
}

bool parse_count(const char *text, uint64_t *count, struct error *error)
{
    const char *at = text;
    return (take_number(&at, count) && *at == '\0') ||
           fail(error, "'%s' is not a whole number; give digits only, such as 100", text);
}

bool parse_choice(const char *text, const char *what, const char *const *names, int count, int *index,
                  struct error *error)
{
    for (*index = 0; *index < count; ++*index)
        if (is_word(text, names[*index]))
            return true;
    AUTO_FREE struct bytes list = {0};
    for (int i = 0; i < count; i++)
        bytes_printf(&list, "%s%s", i == 0 ? "" : i == count - 1 ? " or " : ", ", names[i]);
    return fail(error, "unknown %s '%s'; use %s", what, text, bytes_text(&list));
}

bool parse_switch(const char *text, bool *on, struct error *error)
{
    static const char *const names[] = {"0", "1", "off", "on", "no", "yes", "false", "true"};
    int index;
    if (!parse_choice(text, "value", names, LENGTH(names), &index, error))
        return false;
    *on = index % 2;
    return true;
}

bool parse_range(const char *text, const char *what, struct range *range, struct error *error)
{
    if (is_word(text, "all")) {
        *range = (struct range){0, UINT64_MAX};
        return true;
    }
    if (!take_pair(text, '-', &range->first, &range->last))
        return fail(error, "'%s' names no %s; give a number, a range such as 10-20, or all", text, what);
    return range->first <= range->last || fail(error, "the %s '%s' run backwards; put the first one first", what, text);
}

bool parse_limit_ms(const char *text, double *ms, struct error *error)
{
    enum { LONGEST_MS = 3600000 };
    return parse_amount(text, "ms", ms, error) &&
           ((*ms > 0 && *ms <= LONGEST_MS) || fail(error, "%g ms is no limit for a frame; give one such as 33", *ms));
}

bool parse_frame_end(const char *text, enum frame_end *end, struct error *error)
{
    int index;
    if (!parse_choice(text, "frame end", frame_end_names, FRAME_END_COUNT, &index, error))
        return false;
    *end = index;
    return true;
}

bool parse_surface(const char *text, struct surface_choice *choice, struct error *error)
{
    uint64_t a, b;
    int numbers = take_pair(text, 'x', &a, &b);
    if (numbers == 0 || a == 0 || b == 0 || a > INT_MAX || b > INT_MAX)
        return fail(error, "'%s' names no surface; give a size such as 640x480, or 1 for the first one created", text);
    *choice = numbers == 2 ? (struct surface_choice){.width = a, .height = b} : (struct surface_choice){.ordinal = a};
    return true;
}

bool parse_overrides(const char *text, unsigned *overrides, struct error *error)
{
    char *list = text_copy(text), *rest;
    bool all_known = true;
    for (char *name = strtok_r(list, "," SPACES, &rest); name; name = strtok_r(NULL, "," SPACES, &rest)) {
        int index;
        if (is_word(name, "none"))
            continue;
        if (parse_choice(name, "override", override_names, OVERRIDE_COUNT, &index, error))
            *overrides |= 1u << index;
        else
            all_known = false;
    }
    free(list);
    return all_known;
}

bool parse_amount(const char *text, const char *unit, double *amount, struct error *error)
{
    const char *at = skip_spaces(text);
    int digits = 0;
    double scale = 1;
    for (*amount = 0; isdigit((unsigned char)*at); digits++)
        *amount = *amount * 10 + (*at++ - '0');
    if (*at == '.')
        for (at++; isdigit((unsigned char)*at); digits++)
            *amount += (scale /= 10) * (*at++ - '0');
    return (digits > 0 && (is_word(at, "") || is_word(at, unit))) ||
           fail(error, "'%s' is not a number of %s; write one such as 2 or 16.6, with a decimal point", text, unit);
}

bool parse_trigger(const char *text, struct trigger *trigger, struct error *error)
{
    static const char *const names[] = {"SIGUSR1", "SIGUSR2", "SIGHUP", "SIGQUIT", "SIGWINCH"};
    static const int signals[] = {SIGUSR1, SIGUSR2, SIGHUP, SIGQUIT, SIGWINCH};
    const char *word = skip_spaces(text);
    size_t length = strcspn(word, SPACES);
    *trigger = (struct trigger){0};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (is_word(text, names[i]) || is_word(text, names[i] + strlen("SIG")))
            trigger->signal = signals[i];
    if (trigger->signal)
        return true;
    if (length == 0 || length >= sizeof trigger->key || *skip_spaces(word + length) || strncasecmp(word, "SIG", 3) == 0)
        return fail(error, "'%s' is no trigger; use SIGUSR1, SIGUSR2, SIGHUP, SIGQUIT, SIGWINCH, or a key such as F12",
                    text);
    /* X11 capitalises each word of a key's name, as in Scroll_Lock. */
    for (size_t i = 0; i < length; i++)
        trigger->key[i] = (char)(i == 0 || word[i - 1] == '_' ? toupper : tolower)((unsigned char)word[i]);
    return true;
}
