#include "common/json/template.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

struct field {
    const cJSON *value;
    char key[64], mark, operand[128]; /* `mark` is the character after the key */
};

/* `text` is at the opening brace. Returns what follows the closing one. */
static const char *parse_field(const char *text, const cJSON *object, struct field *field)
{
    field->value = object;
    do {
        int length = (int)strcspn(++text, ".:#?!}");
        snprintf(field->key, sizeof field->key, "%.*s", length, text);
        field->value = isdigit(*text) ? cJSON_GetArrayItem(field->value, (int)strtol(text, NULL, 10))
                                      : json_at(field->value, field->key);
        text += length;
    } while (*text == '.');
    const char *end = strchr(text, '}');
    field->mark = *text;
    snprintf(field->operand, sizeof field->operand, "%s%.*s", *text == ':' ? "%" : "", (int)(end - text) - (end > text),
             text + 1);
    return end + 1;
}

static void append_field(struct bytes *out, const struct field *field, text_escaper *escape)
{
    const char *operand = field->operand;
    if (field->mark == '?' || field->mark == '!') {
        bool holds = cJSON_IsTrue(json_require(field->value, field->key, cJSON_True | cJSON_False));
        bytes_printf(out, "%s", holds == (field->mark == '?') ? operand : "");
    } else if (field->mark == ':' ? strchr(operand, 's') != NULL : field->mark == '}' && cJSON_IsString(field->value)) {
        AUTO_FREE struct bytes text = {0};
        escape(&text, json_require(field->value, field->key, cJSON_String)->valuestring);
        bytes_printf(out, field->mark == ':' ? operand : "%s", bytes_text(&text));
    } else {
        double number = json_require(field->value, field->key, cJSON_Number)->valuedouble;
        bytes_printf(out, field->mark == ':' ? operand : "%.0f", number);
        if (field->mark == '#')
            bytes_printf(out, " %s%s", operand, number == 1 ? "" : "s");
    }
}

char *template_fill(const char *template, const cJSON *object, text_escaper *escape)
{
    struct bytes out = {0}, value = {0};
    struct field field;
    for (const char *brace; (brace = strchr(template, '{')); value.size = 0) {
        bytes_append(&out, template, brace - template);
        template = parse_field(brace, object, &field);
        append_field(&value, &field, escape);
        for (const char *at = bytes_text(&value); *at; at++)
            bytes_append(&out, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    }
    bytes_append(&out, template, strlen(template));
    bytes_finish(&value);
    return bytes_text(&out);
}

bool template_applies(const char *template, const cJSON *object)
{
    struct field field;
    parse_field(strchr(template, '{'), object, &field);
    return field.value && !cJSON_IsNull(field.value) && !(cJSON_IsString(field.value) && !*field.value->valuestring);
}
