#include "analysis/export/html/markup.h"

#include <resolv.h>
#include <stdarg.h>
#include <stdio.h>

static void add_text(struct bytes *page, const char *text)
{
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            bytes_printf(page, "&#%d;", *text);
        else
            bytes_append(page, text, 1);
    }
}

void markup_from(struct bytes *page, const cJSON *object, const char *template, ...)
{
    AUTO_FREE char *filled = template_fill(template, object, add_text);
    const char *format = filled;
    va_list values;
    va_start(values, template);
    for (const char *at; (at = strchr(format, '%'));) {
        char conversion[16];
        int length = (int)strspn(at + 1, ".0123456789") + 2;
        snprintf(conversion, sizeof conversion, "%.*s", length, at);
        bytes_append(page, format, at - format);
        if (at[1] == 's')
            add_text(page, va_arg(values, const char *));
        else if (at[1] == '%')
            bytes_append(page, "%", 1);
        else
            bytes_printf(page, conversion, va_arg(values, double));
        format = at + length;
    }
    bytes_append(page, format, strlen(format));
    va_end(values);
}

void markup_add_picture(struct bytes *page, const struct picture *picture, const char *description)
{
    AUTO_FREE struct bytes png = {0};
    picture_encode_png(picture, &png);
    markup_add(page, "<img alt=\"%s\" width=%.0f height=%.0f loading=lazy tabindex=0 src=\"data:image/png;base64,",
               description, (double)picture->width, (double)picture->height);
    size_t room = png.size / 3 * 4 + 8;
    page->size += b64_ntop(png.data, png.size, (char *)bytes_reserve(page, room), room);
    markup_add(page, "\">");
}
