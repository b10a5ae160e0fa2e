#include "measure/text.h"

#include <ctype.h>
#include <err.h>
#include <jansson.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *must_have(void *pointer)
{
    if (!pointer)
        errx(EXIT_FAILURE, "out of memory");
    return pointer;
}

char *text_format(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return must_have(length < 0 ? nullptr : text);
}

char *text_utf8(const char *text)
{
    char *copy = text_format("%s", text);
    json_t *validated = json_string(text);
    for (char *next = copy; !validated && *next; next++)
        if (*next & 0x80)
            *next = '?';
    json_decref(validated);
    return copy;
}

char *text_printable(const char *text)
{
    char *copy = text_utf8(text);
    char *to = copy;
    for (const unsigned char *from = (unsigned char *)copy; *from;) {
        /* The two-byte controls act on terminals too, and XML has no U+FFFE or U+FFFF. */
        size_t unprintable = from[0] == 0xc2 && from[1] < 0xa0 ? 2
                             : from[0] == 0xef && from[1] == 0xbf && from[2] >= 0xbe
                                 ? 3
                                 : iscntrl(*from) != 0;
        *to++ = (char)(unprintable ? '?' : *from);
        from += unprintable ? unprintable : 1;
    }
    *to = '\0';
    return copy;
}

char *text_figure(double value)
{
    double size = fabs(value);
    return text_format("%.*f",
                       size >= 99.95    ? 0
                       : size >= 9.995  ? 1
                       : size >= 0.9995 ? 2
                                        : 3,
                       value);
}

char *text_bytes(size_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; bytes && bytes % 1024 == 0 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    return text_format("%zu %s", bytes, units[unit]);
}

char *text_read(int fd)
{
    char *text = nullptr, chunk[4096];
    size_t length = 0;
    FILE *stream = must_have(open_memstream(&text, &length));
    ssize_t got;
    for (off_t offset = 0; (got = pread(fd, chunk, sizeof chunk, offset)) > 0; offset += got)
        fwrite(chunk, 1, (size_t)got, stream);
    fclose(stream);
    return must_have(text);
}

bool text_ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && !strcmp(text + length - suffix_length, suffix);
}
