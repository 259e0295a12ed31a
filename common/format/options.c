#include "common/format/options.h"

#include <string.h>

#include "common/format/settings.h"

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
