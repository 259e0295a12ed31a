#include "common/options/options.h"

#include <string.h>

#include "common/options/settings.h"

int options_find(const struct options *options, const char *name)
{
    for (int i = 0; options->specs[i].name; i++)
        if (strcmp(options->specs[i].name, name) == 0)
            return i;
    return -1;
}

const char *options_get(const struct options *options, const char *name)
{
    int index = options_find(options, name);
    return index < 0 ? NULL : options->values[index];
}

const char *options_nth(const struct options *options, const char *name, int n)
{
    int index = options_find(options, name);
    for (int i = 0; i < options->repeat_count && n > 0; i++)
        if (options->repeats[i].index == index && --n == 0)
            return options->repeats[i].value;
    return n == 0 ? options_get(options, name) : NULL;
}

bool options_give(struct options *options, int index, const char *value, struct error *error)
{
    const struct option_spec *spec = &options->specs[index];
    if (!spec->value || !options->values[index]) {
        options->values[index] = value;
        return true;
    }
    size_t length = strlen(spec->value);
    if (length < 3 || strcmp(spec->value + length - 3, "...") != 0)
        return fail(error, "--%s is given twice; give it once", spec->name);
    if (options->repeat_count == MAX_REPEATS)
        return fail(error, "--%s is given too often; give at most %d", spec->name, MAX_REPEATS);
    options->repeats[options->repeat_count].index = index;
    options->repeats[options->repeat_count++].value = value;
    return true;
}

bool option_blame(const char *name, struct error *error)
{
    struct error cause = *error;
    return fail(error, "--%s: %s", name, cause.text);
}

bool options_count(const struct options *options, const char *name, uint64_t *count, struct error *error)
{
    const char *text = options_get(options, name);
    return !text || parse_count(text, count, error) || option_blame(name, error);
}

bool options_amount(const struct options *options, const char *name, const char *unit, double *amount,
                    struct error *error)
{
    const char *text = options_get(options, name);
    return !text || parse_amount(text, unit, amount, error) || option_blame(name, error);
}

bool options_choice(const struct options *options, const char *name, const char *const *choices, int count, int *index,
                    struct error *error)
{
    const char *text = options_get(options, name);
    return !text || parse_choice(text, name, choices, count, index, error) || option_blame(name, error);
}
