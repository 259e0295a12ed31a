/* Where the viewer listens, and who may talk to it. */
#pragma once

#include <netdb.h>

#include "common/base/message.h"

enum { TOKEN_LENGTH = 32 };

struct listener {
    int socket;
    bool is_loopback;
    char name[NI_MAXHOST]; /* the host in the URL */
    char token[TOKEN_LENGTH + 1];
    char *url;

    /* Every user can read a command line, so the browser is started on a URL without the token. It leads to the page
     * only for our own user. */
    char ticket[TOKEN_LENGTH + 1];
    char *ticket_url;
};

/* `address` is HOST, HOST:PORT, PORT or NULL. Close it even if this fails. */
bool listener_open(struct listener *listener, const char *address, struct error *error);
void listener_close(struct listener *listener);

/* What follows the token in a request's path, or NULL if it does not start with it. */
const char *listener_strip_token(const struct listener *listener, const char *path);

/* Whether the path is that of `ticket_url`, and the connection comes from a process of our own user on this machine. */
bool listener_takes_ticket(const struct listener *listener, int connection, const char *path);

/* Whether a Host header names this machine. Any port will do, since a tunnel may change it. */
bool listener_is_own_host(const struct listener *listener, int connection, const char *host);
