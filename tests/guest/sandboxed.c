/* sandboxed WAY ACTION CALLS [FRAMES | -- COMMAND...]: after frame 3 it installs a seccomp filter, draws on, and prints
 * "done". With a command, it installs the filter and becomes that command.
 *
 * WAY is prctl, seccomp or libseccomp; ACTION is kill, trap or fail. CALLS lists those that are forbidden, with commas.
 * "all" forbids all that this program does not need. Otherwise it also starts a thread under the filter. */
#include "drawing.h"

#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>

static void *libseccomp(const char *name)
{
    void *function = dlsym(dlopen("libseccomp.so.2", RTLD_NOW), name);
    if (!function)
        die("no libseccomp");
    return function;
}

static void lock_down(const char *way, const char *action_name, char *calls)
{
    char needed[] = "getpid,exit_group,brk,mmap,munmap,mremap,mprotect,madvise,futex,pwritev2";
    bool is_allow_list = strcmp(calls, "all") == 0;
    unsigned action = *action_name == 'k'   ? SECCOMP_RET_KILL_PROCESS
                      : *action_name == 't' ? SECCOMP_RET_TRAP
                                            : SECCOMP_RET_ERRNO | EPERM;
    unsigned listed = is_allow_list ? SECCOMP_RET_ALLOW : action, others = is_allow_list ? action : SECCOMP_RET_ALLOW;
    void *context = ((void *(*)(unsigned))libseccomp("seccomp_init"))(others);
    struct sock_filter rules[256] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
    unsigned short count = 1;
    for (char *name = strtok(is_allow_list ? needed : calls, ","); name; name = strtok(NULL, ",")) {
        int number = ((int (*)(const char *))libseccomp("seccomp_syscall_resolve_name"))(name);
        ((int (*)(void *, unsigned, int, unsigned, ...))libseccomp("seccomp_rule_add"))(context, listed, number, 0);
        rules[count++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ, number, 0, 1);
        rules[count++] = (struct sock_filter)BPF_STMT(BPF_RET, listed);
    }
    rules[count++] = (struct sock_filter)BPF_STMT(BPF_RET, others);
    struct sock_fprog filter = {count, rules};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (*way == 'l'   ? ((int (*)(void *))libseccomp("seccomp_load"))(context)
        : *way == 's' ? syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter)
                      : prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter))
        die("no seccomp");
}

static void *work(void *unused)
{
    for (double end = now_ms() + 20; now_ms() < end;)
        continue;
    return unused;
}

int main(int argc, char **argv)
{
    if (argc > 5) {
        lock_down(argv[1], argv[2], argv[3]);
        execvp(argv[5], argv + 5);
        die("cannot start the command");
    }
    bool may_do_more = strcmp(argv[3], "all") != 0;
    int frames = argc > 4 ? atoi(argv[4]) : 12;
    pthread_t worker;
    if (!may_do_more)
        setenv("MESA_SHADER_CACHE_DISABLE", "true", 1); /* its thread would need more */
    start_drawing();
    for (int frame = 0; frame < frames; frame++) {
        if (frame == 4 && *argv[3])
            lock_down(argv[1], argv[2], argv[3]);
        if (frame == 4 && may_do_more && pthread_create(&worker, NULL, work, NULL) == 0)
            pthread_join(worker, NULL);
        if (frame == 4)
            work(NULL);
        draw_frame();
        if (frames > 12)
            usleep(5000);
    }
    /* By a call that glspy never makes, so that all of those can be forbidden. */
    return pwritev2(STDOUT_FILENO, &(struct iovec){"done\n", 5}, 1, -1, 0) != 5;
}
