#include "viewer/http/exchange.h"

#include "common/json/json.h"

void exchange_finish(struct exchange *exchange)
{
    cJSON_Delete(exchange->parameters);
    bytes_finish(&exchange->body);
}

bool exchange_answer(struct exchange *exchange, cJSON *answer, const struct bytes *attachment)
{
    if (!answer)
        return false;
    AUTO_FREE char *text = cJSON_PrintUnformatted(answer);
    cJSON_Delete(answer);
    if (!text)
        return fail(&exchange->error, "the answer does not fit in memory; ask for less at a time");
    exchange->body.size = 0;
    bytes_append(&exchange->body, text, strlen(text));
    if (attachment && attachment->size) {
        bytes_append(&exchange->body, "\n", 1);
        bytes_append(&exchange->body, attachment->data, attachment->size);
    }
    return true;
}

static bool names_file(const struct option_spec *spec)
{
    return spec->value && (strstr(spec->value, "PATH") || strstr(spec->value, "FILE"));
}

bool exchange_options(struct exchange *exchange, const struct option_spec *specs, struct options *options)
{
    *options = (struct options){.specs = specs};
    json_for_each_in(item, exchange->parameters) {
        int index = options_find(options, item->string);
        if (index < 0 || !cJSON_IsString(item))
            return exchange_refuse(exchange, HTTP_BAD_REQUEST,
                                   "this route has no parameter '%s', or its value is not a string", item->string);
        if (names_file(&specs[index]))
            return exchange_refuse(exchange, HTTP_FORBIDDEN, "the viewer opens only the files that it was given");
        if (!options_give(options, index, item->valuestring, &exchange->error))
            return false;
    }
    return true;
}
