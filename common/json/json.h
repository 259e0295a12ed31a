/* Small additions to cJSON. */
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdint.h>

/* Appends a new object to an array and returns it. */
cJSON *json_add_item(cJSON *array);

/* Adds it to a sorted array, after its equals. */
void json_add_sorted(cJSON *array, cJSON *item, bool (*comes_before)(const cJSON *a, const cJSON *b));

/* A program's text may be any bytes; JSON must be UTF-8. What is not becomes U+FFFD. NULL gives "". */
cJSON *json_text(const char *text);
void json_add_text(cJSON *object, const char *key, const char *text);

static inline void json_add_count(cJSON *object, const char *key, uint64_t count)
{
    cJSON_AddNumberToObject(object, key, (double)count);
}

/* Adds to the number at `key`, which is 0 if it is not there. Returns the sum. */
double json_increase(cJSON *object, const char *key, double amount);

/* Appends a sentence to the array at `key`. */
void json_add_line(cJSON *object, const char *key, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* As a percentage of `whole`, to two decimals; 0 if that is 0. */
void json_add_share(cJSON *object, const char *key, double part, double whole);

/* In milliseconds, or null for a negative time, which is unknown. */
void json_add_time(cJSON *object, const char *key, int64_t ns);

static inline cJSON *json_at(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* These give 0 and "" for a key that is not there. */
double json_number(const cJSON *object, const char *key);
const char *json_string(const cJSON *object, const char *key);
