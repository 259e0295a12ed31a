#include "common/base/output/inputs.h"

#include <unistd.h>

#include "common/base/array.h"
#include "common/base/files.h"

/* Paths and not inodes, since an editor may save an input anew while the prompt is open. */
static ARRAY(char *) inputs;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* With the lock held. */
static char **find(const char *path)
{
    array_for_each(input, &inputs)
        if (file_is_same(*input, path))
            return input;
    return NULL;
}

void inputs_add(const char *path)
{
    MUTEX_GUARD(&lock);
    if (file_is_regular(path) && !find(path))
        *array_add(&inputs) = path_absolute(path);
}

static void add_in_folder(const char *folder, const char *name)
{
    AUTO_FREE char *path = name[0] == '/' ? text_copy(name) : text_format("%s/%s", folder, name);
    inputs_add(path);
}

/* An argument may be a file, or an option such as --level=FILE. */
static void add_argument(const char *folder, const char *word)
{
    const char *equals = word[0] == '-' ? strchr(word, '=') : NULL;
    add_in_folder(folder, equals ? equals + 1 : word);
}

void inputs_add_command(char *const *words)
{
    char *folders = text_copy(getenv("PATH") ?: ""), *rest = folders;
    for (const char *folder; !strchr(words[0], '/') && (folder = strsep(&rest, ":"));)
        add_in_folder(*folder ? folder : ".", words[0]);
    free(folders);
    for (; *words; words++)
        add_argument(".", *words);
}

void inputs_add_process(pid_t pid)
{
    AUTO_FREE char *path = text_format("/proc/%d/cmdline", pid), *folder = text_format("/proc/%d/cwd", pid);
    AUTO_FREE struct bytes words = {0};
    file_read(path, &words);
    for (struct reader reader = {words.data, words.size, 0, false}; reader_has_more(&reader);)
        add_argument(folder, reader_string(&reader));
}

void inputs_remove(const char *path)
{
    MUTEX_GUARD(&lock);
    char **input = find(path);
    if (input) {
        free(*input);
        array_remove(&inputs, input);
    }
}

bool inputs_contain(const char *path)
{
    MUTEX_GUARD(&lock);
    return find(path);
}
