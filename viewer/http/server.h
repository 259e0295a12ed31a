/* HTTP: refuses requests without the token, serves the page's files, and hands what is under api/ to the routes. */
#pragma once

#include "viewer/http/exchange.h"
#include "viewer/http/listener.h"

struct server;

/* Called on a thread for each connection. */
typedef bool router(void *user, const char *path, struct exchange *exchange);

/* Takes the listener's socket. Returns NULL on failure. */
struct server *server_start(struct listener *listener, router *route, void *user, struct error *error);

/* Hangs up on every client, and waits for the routes to return. */
void server_stop(struct server *server);
