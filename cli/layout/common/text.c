#include "common/text.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool colour;

bool text_matches(const char *text, const char *patterns)
{
    g_auto(GStrv) each = g_strsplit(patterns, "|", -1);
    for (char **pattern = each; *pattern; pattern++)
        if (fnmatch(*pattern, text, 0) == 0)
            return true;
    return false;
}

const char *text_keep_printable(Scratch *scratch, const char *text)
{
    return scratch_keep(scratch, text_printable(text));
}

void text_append_lines(GString *messages, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && (**line || line[1]); line++) {
        g_autofree char *safe = text_printable(*line);
        g_string_append_printf(messages, "%s\n", safe);
    }
}

const char *path_below(const char *directory, const char *path)
{
    size_t length = strlen(directory);
    return strncmp(path, directory, length) == 0 && path[length] == '/' ? path + length + 1
                                                                        : nullptr;
}

const char *path_resolve(const char *path, const char *directory)
{
    static GHashTable *known;
    G_LOCK_DEFINE_STATIC(known);
    g_autofree char *joined =
        g_build_filename(directory && *path != '/' ? directory : "", path, nullptr);
    G_LOCK(known);
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    const char *resolved = g_hash_table_lookup(known, joined);
    if (!resolved) {
        g_autofree char *real = realpath(joined, nullptr);
        g_autofree char *lexical = real ? nullptr : g_canonicalize_filename(joined, nullptr);
        resolved = g_intern_string(real ? real : lexical);
        g_hash_table_insert(known, g_steal_pointer(&joined), (void *)(guintptr)resolved);
    }
    G_UNLOCK(known);
    return resolved;
}

int text_width(const char *text)
{
    int width = 0;
    for (; *text; text = g_utf8_find_next_char(text, nullptr)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : 1 + g_unichar_iswide(letter);
    }
    return width;
}

struct phrase text_count(uint64_t count, const char *noun)
{
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 " %s%s", count, noun,
             count == 1 ? "" : "s");
    return phrase;
}

struct phrase text_offset(uint64_t bits, bool as_bits)
{
    struct phrase phrase;
    if (as_bits || bits % 8)
        snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 ":%" PRIu64, bits / 8, bits % 8);
    else
        snprintf(phrase.text, sizeof phrase.text, "%" PRIu64, bits / 8);
    return phrase;
}

struct phrase text_size(uint64_t bits, bool as_bits)
{
    return as_bits || bits % 8 ? text_count(bits, "bit") : text_offset(bits, false);
}

void text_use_colour(bool wanted)
{
    colour = wanted;
}

void text_put(const char *style, char letter)
{
    if (colour)
        text_print(style, "%c", letter);
    else
        putchar_unlocked(letter);
}

void text_print(const char *style, const char *format, ...)
{
    bool styled = colour && *style;
    if (styled)
        printf("\033[%sm", style);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    if (styled)
        fputs("\033[0m", stdout);
}
