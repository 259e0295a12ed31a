#include "viewer/http/server.h"

#include <microhttpd.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "common/json/json.h"
#include "viewer/http/assets.h"

enum { LARGEST_BODY = 1 << 20, LARGEST_HEAD = 32 << 10, MOST_CONNECTIONS = 128, IDLE_S = 60 };

#define API "/api/"

struct server {
    struct MHD_Daemon *daemon;
    const struct listener *listener;
    router *route;
    void *user;
};

struct upload {
    struct bytes body;
    bool is_too_large;
};

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static enum MHD_Result send_response(struct MHD_Connection *connection, enum http_status status, const char *media_type,
                                     struct MHD_Response *response)
{
    static const char *const headers[][2] = {
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
         "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "same-origin"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Cache-Control", "no-store"},
    };
    if (!response)
        return MHD_NO;
    for (size_t i = 0; i < LENGTH(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    MHD_add_response_header(response, "Content-Type", media_type);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result send_exchange(struct MHD_Connection *connection, struct exchange *exchange, bool succeeded)
{
    if (!succeeded) {
        cJSON *failure = cJSON_CreateObject();
        json_add_text(failure, "error", exchange->error.text);
        exchange_answer(exchange, failure, NULL);
    }
    struct bytes body = exchange->body;
    exchange->body = (struct bytes){0};
    exchange_finish(exchange);
    bool has_attachment = body.data && memchr(body.data, '\n', body.size);
    return send_response(connection, succeeded ? HTTP_OK : exchange->status,
                         has_attachment ? "application/octet-stream" : "application/json",
                         MHD_create_response_from_buffer(body.size, body.data, MHD_RESPMEM_MUST_FREE));
}

static bool refuse_size(struct exchange *exchange)
{
    return exchange_refuse(exchange, HTTP_TOO_LARGE, "a request may hold %d KiB at most", LARGEST_BODY >> 10);
}

static bool admit(const struct server *server, struct MHD_Connection *connection, const char *url, const char *method,
                  struct exchange *exchange)
{
    const char *host = header(connection, "Host"), *origin = header(connection, "Origin");
    const char *length = header(connection, "Content-Length");
    size_t scheme = strlen("http://");
    if (!host || !listener_is_own_host(server->listener, socket_of(connection), host))
        return exchange_refuse(exchange, HTTP_FORBIDDEN, "that is not this viewer's host; use the URL that it printed");
    if (origin && (strncmp(origin, "http://", scheme) != 0 || strcasecmp(origin + scheme, host) != 0))
        return exchange_refuse(exchange, HTTP_FORBIDDEN, "the request comes from another site");
    if (!listener_strip_token(server->listener, url) &&
        !listener_takes_ticket(server->listener, socket_of(connection), url))
        return exchange_refuse(exchange, HTTP_FORBIDDEN, "the token is missing or old; use the URL that glspy printed");
    if (length && strtoull(length, NULL, 10) > LARGEST_BODY)
        return refuse_size(exchange);
    return strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0 || strcmp(method, "POST") == 0 ||
           exchange_refuse(exchange, HTTP_WRONG_METHOD, "use GET or POST");
}

static enum MHD_Result add_parameter(void *parameters, enum MHD_ValueKind kind, const char *name, const char *value)
{
    (void)kind;
    cJSON_AddStringToObject(parameters, name, value ?: "");
    return MHD_YES;
}

static bool read_parameters(struct MHD_Connection *connection, const struct upload *upload, struct exchange *exchange)
{
    const struct bytes *body = &upload->body;
    if (upload->is_too_large)
        return refuse_size(exchange);
    exchange->parameters = body->size ? cJSON_ParseWithLength((char *)body->data, body->size) : cJSON_CreateObject();
    if (!cJSON_IsObject(exchange->parameters))
        return exchange_refuse(exchange, HTTP_BAD_REQUEST, "the request's body must be a JSON object");
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_parameter, exchange->parameters);
    return true;
}

/* The page's own addresses are relative to the token's folder. */
static enum MHD_Result redirect_to_page(const struct server *server, struct MHD_Connection *connection)
{
    struct MHD_Response *response = MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    AUTO_FREE char *location = text_format("/%s/", server->listener->token);
    if (response)
        MHD_add_response_header(response, "Location", location);
    return send_response(connection, HTTP_FOUND, "text/plain", response);
}

/* `path` is what follows the token, or NULL for the ticket. */
static enum MHD_Result answer(const struct server *server, struct MHD_Connection *connection, const char *path,
                              const struct upload *upload, struct exchange *exchange)
{
    if (!path || !*path)
        return redirect_to_page(server, connection);
    const struct asset *asset = *path == '/' && !upload->is_too_large ? asset_find(path + 1) : NULL;
    if (asset)
        return send_response(
            connection, HTTP_OK, asset->media_type,
            MHD_create_response_from_buffer(asset->end - asset->start, (void *)asset->start, MHD_RESPMEM_PERSISTENT));
    return send_exchange(connection, exchange,
                         read_parameters(connection, upload, exchange) &&
                             (strncmp(path, API, strlen(API)) == 0
                                  ? server->route(server->user, path + strlen(API), exchange)
                                  : exchange_refuse(exchange, HTTP_NOT_FOUND, "there is no such page")));
}

/* Called with the head, then with each piece of the body, and then once more. */
static enum MHD_Result on_request(void *any, struct MHD_Connection *connection, const char *url, const char *method,
                                  const char *version, const char *data, size_t *size, void **state)
{
    (void)version;
    const struct server *server = any;
    struct upload *upload = *state;
    struct exchange exchange = {
        .is_post = strcmp(method, "POST") == 0, .socket = socket_of(connection), .status = HTTP_UNANSWERABLE};
    if (!upload) {
        *state = NEW(struct upload);
        return admit(server, connection, url, method, &exchange) ? MHD_YES
                                                                 : send_exchange(connection, &exchange, false);
    }
    if (*size == 0)
        return answer(server, connection, listener_strip_token(server->listener, url), upload, &exchange);
    upload->is_too_large |= upload->body.size + *size > LARGEST_BODY;
    if (!upload->is_too_large)
        bytes_append(&upload->body, data, *size);
    *size = 0;
    return MHD_YES;
}

static void on_request_end(void *any, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode cause)
{
    (void)any, (void)connection, (void)cause;
    struct upload *upload = *state;
    if (upload)
        bytes_finish(&upload->body);
    free(upload);
}

struct server *server_start(struct listener *listener, router *route, void *user, struct error *error)
{
    struct server *server = NEW(struct server);
    *server = (struct server){.listener = listener, .route = route, .user = user};
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, on_request, server,
        MHD_OPTION_LISTEN_SOCKET, listener->socket, MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)LARGEST_HEAD, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_S, MHD_OPTION_END);
    listener->socket = -1;
    if (server->daemon)
        return server;
    error_set(error, "cannot start the web server; check the limits on threads and open files");
    free(server);
    return NULL;
}

void server_stop(struct server *server)
{
    if (server)
        MHD_stop_daemon(server->daemon);
    free(server);
}
