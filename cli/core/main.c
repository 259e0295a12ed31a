#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/core/help.h"
#include "cli/core/output.h"
#include "common/base/memory.h"
#include "common/base/version.h"
#include "replay/platform/platform.h"
#include "viewer/viewer.h"
#include "common/base/output/output_file.h"
#include "common/base/output/inputs.h"

static bool asks_for_json(char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--json") == 0)
            return true;
    return false;
}

static bool is_json;

/* This must not allocate. */
static void give_up_for_memory(void)
{
    static const char text[] =
        "out of memory: this needs more memory than the machine has, or than a limit such as ulimit -v allows";
    message("%s", text);
    if (is_json)
        dprintf(fileno(json_output()), "{\"error\": \"%s\"}\n", text);
    _exit(EXIT_UNUSABLE);
}

static void *allocate_for_json(size_t size)
{
    return memory_resize(NULL, size);
}

static void note_inputs(const struct arguments *arguments)
{
    uint64_t pid = 0;
    inputs_add("/dev/stdin");
    for (const char *const *file = arguments->files; *file; file++)
        inputs_add(*file);
    if (arguments->program)
        inputs_add_command(arguments->program);
    if (option_count(arguments, "pid", &pid, &(struct error){0}) && pid)
        inputs_add_process((pid_t)pid);
}

/* If a command writes its file to standard output, everything else that it prints goes to standard error. */
static bool share_standard_output(const struct arguments *arguments, struct error *error)
{
    const char *path = option(arguments, "output") ?: option(arguments, "diff") ?: option(arguments, "save");
    bool is_taken = path && output_is_descriptor(path, STDOUT_FILENO);
    if (is_taken && arguments->json)
        return fail(error, "%s is standard output, which --json needs for itself; choose another place", path);
    if (is_taken)
        stdout = stderr;
    if (arguments->json)
        reserve_output_for_json();
    return true;
}

static int dispatch(char **words)
{
    bool wants_help =
        !*words || strcmp(*words, "help") == 0 || strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0;
    const char *name = wants_help && *words ? words[1] : *words;
    struct error error;
    if (!name) {
        help_print_overview();
        return *words ? EXIT_DONE : EXIT_UNUSABLE;
    }
    if (strcmp(name, WORKER_WORD) == 0)
        return worker_main();
    if (strcmp(name, "--version") == 0) {
        puts("glspy " GLSPY_VERSION);
        return EXIT_DONE;
    }
    if (wants_help && help_print_topic(name))
        return EXIT_DONE;
    struct command command;
    struct arguments arguments;
    if (!(command_find(name, &command) || fail(&error, "there is no command '%s'; see `glspy --help`", name)) ||
        !arguments_parse(&arguments, &command, words + 1, &wants_help, &error))
        return print_failure(is_json, &error);
    if (wants_help) {
        help_print_command(&command);
        return EXIT_DONE;
    }
    note_inputs(&arguments);
    const char *device = option(&arguments, "device");
    return (!device || platform_choose_device(device, &error)) && share_standard_output(&arguments, &error)
               ? command.run(&arguments)
               : print_failure(is_json, &error);
}

/* Keeps our own files from getting the numbers of closed standard streams, and with them our messages. Using such a
 * stream still fails, and a program that we start finds it closed. */
static void fill_closed_standard_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

static void do_nothing(int number)
{
    (void)number;
}

/* Makes passing `ulimit -f` fail with EFBIG, which we report, rather than kill us. Unlike SIG_IGN, a handler is not
 * inherited by the programs that we start. */
static void survive_file_size_limit(void)
{
    if (signal(SIGXFSZ, do_nothing) == SIG_IGN)
        signal(SIGXFSZ, SIG_IGN);
}

int main(int count, char **words)
{
    fill_closed_standard_streams();
    survive_file_size_limit();
    /* Pictures and chunks come and go by the megabyte, and fresh pages for each would cost more than the work. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    is_json = asks_for_json(words);
    memory_on_exhaustion = give_up_for_memory;
    /* cJSON would leave out what it has no memory for. */
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
    int status = dispatch(words + (count > 0));
    if (fflush(json_output()) == 0 && !ferror(json_output()))
        return status;
    message("cannot write to standard output: %s", strerror(errno));
    return EXIT_UNUSABLE;
}
