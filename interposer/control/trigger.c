#include "interposer/control/trigger.h"

#include <dlfcn.h>
#include <stddef.h>

#include "interposer/control/trigger_signal.h"
#include "interposer/loader/driver.h"
#include "interposer/shim.h"

/* The key is looked at once a frame, over a connection of our own, so the program still gets it. */
static struct {
    void *display;
    int (*query_keymap)(void *display, unsigned char keys[32]);
    unsigned char code;
    bool was_down;
} key;

static void start_key(const char *name)
{
    void *library = dlopen("libX11.so.6", RTLD_LAZY | RTLD_LOCAL);
    void *(*open_display)(const char *) = library ? real_dlsym(library, "XOpenDisplay") : NULL;
    void *display = open_display ? open_display(NULL) : NULL;
    if (!display) {
        message("GLSPY_TRIGGER: the key %s needs an X11 display; use a signal such as SIGUSR1", name);
        return;
    }
    unsigned long (*symbol_of)(const char *) = real_dlsym(library, "XStringToKeysym");
    unsigned char (*code_of)(void *, unsigned long) = real_dlsym(library, "XKeysymToKeycode");
    key.query_keymap = real_dlsym(library, "XQueryKeymap");
    key.code = symbol_of(name) ? code_of(display, symbol_of(name)) : 0;
    key.display = key.code ? display : NULL;
    if (!key.code)
        message("GLSPY_TRIGGER: this keyboard has no key %s; use a name such as F12 or Print", name);
}

void trigger_start(void)
{
    if (settings.trigger.signal)
        trigger_signal_start(settings.trigger.signal);
    if (settings.trigger.key[0])
        start_key(settings.trigger.key);
}

bool trigger_take(void)
{
    bool pulled = trigger_signal_take();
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
    trigger_signal_take();
    key.display = NULL;
}
