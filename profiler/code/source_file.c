#include "profiler/code/source_file.h"

#include "common/base/files.h"
#include "profiler/symbols/symbolize.h"

static char *keep_if_file(char *path)
{
    if (file_is_regular(path))
        return path;
    free(path);
    return NULL;
}

static char *replace_prefix(const char *path, const char *rule)
{
    /* The rule is OLD=NEW, but either path may contain an equals sign, so try each one. */
    for (const char *equals = rule; (equals = strchr(equals, '=')); equals++) {
        size_t length = equals - rule;
        while (length > 0 && rule[length - 1] == '/')
            length--;
        char *moved = strncmp(path, rule, length) == 0 && path[length] == '/'
                          ? keep_if_file(text_format("%s%s", equals + 1, path + length))
                          : NULL;
        if (moved)
            return moved;
    }
    return NULL;
}

static char *find_below(const char *path, const char *folder)
{
    char *found = NULL;
    for (const char *rest = path; rest && !found; rest = strchr(rest + 1, '/'))
        found = keep_if_file(text_format("%s/%s", folder, rest + (rest[0] == '/')));
    return found;
}

void source_file_open(struct source_file *file, const struct profile *profile, const struct source *source,
                      const struct module *module, const struct options *options)
{
    const char *built_at = text_of(profile, source->path), *rule;
    *file = (struct source_file){0};
    for (int i = 0; !file->path && (rule = options_nth(options, "source-map", i)); i++)
        file->path = replace_prefix(built_at, rule) ?: find_below(built_at, rule);
    file->path = file->path ?: text_copy(built_at);
    if (!text_file_read(&file->text, file->path))
        file->state = SOURCE_MISSING;
    else if (source->hash && !source->was_newer)
        file->state = source_hash(&file->text) == source->hash ? SOURCE_SAME : SOURCE_CHANGED;
    else
        file->state = source->hash == source_hash(&file->text) || file->text.modified_ns > module->modified_ns
                          ? SOURCE_MAYBE_CHANGED
                          : SOURCE_SAME;
}

void source_file_close(struct source_file *file)
{
    text_file_finish(&file->text);
    free(file->path);
}
