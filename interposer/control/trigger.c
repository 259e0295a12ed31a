#include "interposer/control/trigger.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stddef.h>
#include <sys/socket.h>

#include "common/guest/descriptor.h"
#include "common/guest/sandbox.h"
#include "interposer/loader/driver.h"
#include "interposer/shim.h"
#include "interposer/signals.h"

static int signalled;

/* The key is looked at once a frame, over a connection of our own, so the program still gets it. */
static struct {
    void *display;
    struct descriptor connection;
    int (*query_keymap)(void *display, unsigned char keys[32]);
    unsigned char code;
    bool was_down;
} key;

static void on_signal(int number, bool is_fatal)
{
    (void)number, (void)is_fatal;
    __atomic_store_n(&signalled, 1, __ATOMIC_RELAXED);
}

static const struct signal_watcher watcher = {.on_signal = on_signal, .consumes = true};

/* Xlib makes these calls for us, and ends the program if one fails. */
static bool may_talk_to_x11(void)
{
    return SANDBOX_ALLOWS(poll, 0, 1, -1) && SANDBOX_ALLOWS(writev, 0) && SANDBOX_ALLOWS(recvmsg, 0);
}

static bool may_connect_to_x11(void)
{
    return may_talk_to_x11() && SANDBOX_ALLOWS(socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC) &&
           SANDBOX_ALLOWS(connect, 0) && SANDBOX_ALLOWS(getsockopt, 0) && SANDBOX_ALLOWS(openat, AT_FDCWD) &&
           SANDBOX_ALLOWS(fcntl, 0);
}

static void start_key(const char *name)
{
    key.display = NULL;
    if (!may_connect_to_x11()) {
        message(
            "GLSPY_TRIGGER: the program's sandbox keeps glspy from watching the key %s; use a signal such as SIGUSR1",
            name);
        return;
    }
    void *library = dlopen("libX11.so.6", RTLD_LAZY | RTLD_LOCAL);
    void *(*open_display)(const char *) = library ? real_dlsym(library, "XOpenDisplay") : NULL;
    void *display = open_display ? open_display(NULL) : NULL;
    if (!display) {
        message("GLSPY_TRIGGER: the key %s needs an X11 display; use a signal such as SIGUSR1", name);
        return;
    }
    unsigned long (*symbol_of)(const char *) = real_dlsym(library, "XStringToKeysym");
    unsigned char (*code_of)(void *, unsigned long) = real_dlsym(library, "XKeysymToKeycode");
    int (*connection_of)(void *) = real_dlsym(library, "XConnectionNumber");
    descriptor_watch(&key.connection, connection_of(display));
    key.query_keymap = real_dlsym(library, "XQueryKeymap");
    key.code = symbol_of(name) ? code_of(display, symbol_of(name)) : 0;
    key.display = key.code ? display : NULL;
    if (!key.code)
        message("GLSPY_TRIGGER: this keyboard has no key %s; use a name such as F12 or Print", name);
}

void trigger_start(void)
{
    if (settings.trigger.signal)
        signal_watch(settings.trigger.signal, &watcher);
    if (settings.trigger.key[0])
        start_key(settings.trigger.key);
}

bool trigger_take(void)
{
    bool pulled = __atomic_exchange_n(&signalled, 0, __ATOMIC_RELAXED);
    /* A connection that the program has closed is left as it is, since Xlib would write to its number. */
    if (key.display && (descriptor_get(&key.connection) < 0 || !may_talk_to_x11()))
        start_key(settings.trigger.key);
    if (key.display) {
        unsigned char keys[32];
        key.query_keymap(key.display, keys);
        bool is_down = keys[key.code / 8] >> key.code % 8 & 1;
        pulled |= is_down && !key.was_down;
        key.was_down = is_down;
    }
    return pulled;
}

void trigger_reset_in_child(void)
{
    signalled = 0;
    key.display = NULL;
}
