#include "common/json/json.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistr.h>

#include "common/base/bytes.h"
#include "common/base/clock.h"
#include "common/base/message.h"

cJSON *json_add_item(cJSON *array)
{
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(array, item);
    return item;
}

/* The cJSON_InsertItemInArray of Debian 12 refuses any place in the middle. */
void json_add_sorted(cJSON *array, cJSON *item, const char *key)
{
    cJSON_AddItemToArray(array, item);
    for (cJSON *other = array->child, *next; other != item; other = next) {
        next = other->next;
        if (json_number(item, key) > json_number(other, key))
            cJSON_AddItemToArray(array, cJSON_DetachItemViaPointer(array, other));
    }
}

cJSON *json_text(const char *text)
{
    AUTO_FREE struct bytes valid = {0};
    const uint8_t *at = (const uint8_t *)(text ?: ""), *end = at + strlen((const char *)at);
    for (const uint8_t *bad; (bad = u8_check(at, end - at)); at = bad + 1)
        bytes_printf(&valid, "%.*s\uFFFD", (int)(bad - at), at);
    bytes_append(&valid, at, end - at);
    return cJSON_CreateString(bytes_text(&valid));
}

void json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, json_text(text));
}

void json_append_line(cJSON *array, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cJSON_AddItemToArray(array, json_text(text));
}

void json_add_share(cJSON *object, const char *key, double part, double whole)
{
    cJSON_AddNumberToObject(object, key, whole > 0 ? round(10000 * part / whole) / 100 : 0);
}

void json_add_time(cJSON *object, const char *key, int64_t ns)
{
    cJSON_AddItemToObject(object, key, ns < 0 ? cJSON_CreateNull() : cJSON_CreateNumber(ns_to_ms(ns)));
}

cJSON *json_discard(cJSON *answer)
{
    cJSON_Delete(answer);
    return NULL;
}

void json_delete_at(cJSON **value)
{
    cJSON_Delete(*value);
}

double json_optional_number(const cJSON *object, const char *key)
{
    return cJSON_IsNumber(json_at(object, key)) ? json_at(object, key)->valuedouble : 0;
}

const char *json_optional_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_at(object, key)) ?: "";
}

bool json_optional_bool(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_at(object, key));
}

const cJSON *json_require(const cJSON *value, const char *key, int types)
{
    static const cJSON nothing = {.valuestring = ""};
    if (value && (value->type & types))
        return value;
    message("internal error: an answer has no usable '%s', so what is shown for it is wrong; please report this", key);
    if (getenv("STRICT_JSON_KEYS"))
        abort();
    return &nothing;
}

double json_number(const cJSON *object, const char *key)
{
    return json_require(json_at(object, key), key, cJSON_Number)->valuedouble;
}

const char *json_string(const cJSON *object, const char *key)
{
    return json_require(json_at(object, key), key, cJSON_String)->valuestring;
}

bool json_bool(const cJSON *object, const char *key)
{
    return cJSON_IsTrue(json_require(json_at(object, key), key, cJSON_True | cJSON_False));
}

const cJSON *json_array(const cJSON *object, const char *key)
{
    return json_require(json_at(object, key), key, cJSON_Array);
}

void json_rows_add(json_rows *rows, const cJSON *array, double (*weight)(const cJSON *item))
{
    json_for_each_in(item, array) {
        struct json_row row = {item, weight(item), rows->count};
        *array_add(rows) = row;
    }
}

static int heaviest_first(const void *a, const void *b)
{
    const struct json_row *x = a, *y = b;
    return ORDER(y->weight, x->weight) ?: ORDER(x->order, y->order);
}

void json_rows_sort(json_rows *rows)
{
    array_sort(rows, heaviest_first);
}
