/* Additions to cJSON, for writing answers and for reading them where they are printed. */
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/array.h"

/* Appends a new object to an array and returns it. */
cJSON *json_add_item(cJSON *array);

/* Adds an object to an array that is in falling order of the number at `key`, after its equals. */
void json_add_sorted(cJSON *array, cJSON *item, const char *key);

/* A program's text may be any bytes; JSON must be UTF-8. Invalid bytes become U+FFFD. NULL gives "". */
cJSON *json_text(const char *text);
void json_add_text(cJSON *object, const char *key, const char *text);

static inline void json_add_count(cJSON *object, const char *key, uint64_t count)
{
    cJSON_AddNumberToObject(object, key, (double)count);
}

/* Adds a call's number or the like, or null if it is negative. */
static inline void json_add_index(cJSON *object, const char *key, int64_t index)
{
    cJSON_AddItemToObject(object, key, index < 0 ? cJSON_CreateNull() : cJSON_CreateNumber((double)index));
}

/* Appends a sentence to an array. json_add_line takes the array at `key`, and creates it if it is missing. */
void json_append_line(cJSON *array, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define json_add_line(object, key, ...) \
    json_append_line(json_at(object, key) ?: cJSON_AddArrayToObject(object, key), __VA_ARGS__)

/* As a percentage of `whole`, to two decimals; 0 if that is 0. */
void json_add_share(cJSON *object, const char *key, double part, double whole);

/* In milliseconds, or null for a negative time, which is unknown. */
void json_add_time(cJSON *object, const char *key, int64_t ns);

/* Deletes it and returns NULL, for a function that fails after it has begun its answer. */
cJSON *json_discard(cJSON *answer);

/* For a local cJSON pointer, as AUTO_FREE is for memory. */
#define AUTO_JSON AUTO(json_delete_at)
void json_delete_at(cJSON **value);

/* Reading a key that may be absent. These give NULL, 0, "" and false for it. The object may be NULL. */
static inline cJSON *json_at(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}
double json_optional_number(const cJSON *object, const char *key);
const char *json_optional_string(const cJSON *object, const char *key);
bool json_optional_bool(const cJSON *object, const char *key);

/* Reading a key that must be there. If it is absent or of another type, its reader and its writer disagree, which is a
 * bug in glspy. These then say so and give 0, "", false or an empty array. With STRICT_JSON_KEYS in the environment,
 * as in the tests, they abort. */
double json_number(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key);
bool json_bool(const cJSON *object, const char *key);
const cJSON *json_array(const cJSON *object, const char *key);
const cJSON *json_require(const cJSON *value, const char *key, int types); /* `types` are cJSON's bits */

static inline int json_length(const cJSON *object, const char *key)
{
    return cJSON_GetArraySize(json_array(object, key));
}

/* The items of one or more arrays, to be shown in another order. */
struct json_row {
    const cJSON *item;
    double weight;
    size_t order;
};
typedef ARRAY(struct json_row) json_rows;

void json_rows_add(json_rows *rows, const cJSON *array, double (*weight)(const cJSON *item));
void json_rows_sort(json_rows *rows); /* the heaviest first; equal ones keep their order */

/* These declare `item`. The first is for an array that must be there, the second for any array, or NULL. */
#define json_for_each(item, object, key) json_for_each_in(item, json_array(object, key))
#define json_for_each_in(item, array) \
    for (const cJSON *item = cJSON_GetArrayItem(array, 0); (item); (item) = (item)->next)

/* The same for at most the first `most` items. */
#define json_for_first(item, array, most)                                                                           \
    for (const cJSON *item = cJSON_GetArrayItem(array, 0), *end_ = cJSON_GetArrayItem(array, most); (item) != end_; \
         (item) = (item)->next)
