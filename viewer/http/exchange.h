/* One request and its answer, without the HTTP around them. */
#pragma once

#include <cjson/cJSON.h>

#include "common/base/bytes.h"
#include "common/options/options.h"

enum http_status {
    HTTP_OK = 200,
    HTTP_FOUND = 302,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_WRONG_METHOD = 405,
    HTTP_TOO_LARGE = 413,
    HTTP_UNANSWERABLE = 422,
    HTTP_BAD_GATEWAY = 502, /* the replay crashed or hung; asking again starts a new one */
};

/* A route that returns false has set `error`, and `status` unless that is HTTP_UNANSWERABLE. */
struct exchange {
    bool is_post;
    cJSON *parameters; /* an object: the query, or a POST's body */
    int socket;        /* only to see whether the client has left, or -1 */

    enum http_status status;
    struct bytes body; /* JSON on one line; an attachment follows the line's end */
    struct error error;
};

void exchange_finish(struct exchange *exchange);

/* Takes the answer. NULL is the failure in `error`. The attachment may be NULL. */
bool exchange_answer(struct exchange *exchange, cJSON *answer, const struct bytes *attachment);

#define exchange_refuse(exchange, code, ...) ((exchange)->status = (code), fail(&(exchange)->error, __VA_ARGS__))

/* The parameters as values for these specs, which last as long as they do. Fails for one that is not among them, and
 * for one that would name a file. */
bool exchange_options(struct exchange *exchange, const struct option_spec *specs, struct options *options);
