#include "read/source.h"

#include "read/cursor.h"
#include <string.h>

static void source_free(void *data)
{
    struct source *source = data;
    g_free(source->tokens);
    g_free(source);
}

void sources_init(struct sources *sources, CXTranslationUnit tu)
{
    *sources = (struct sources){tu, g_hash_table_new_full(nullptr, nullptr, nullptr, source_free)};
}

void sources_clear(struct sources *sources)
{
    g_hash_table_unref(sources->by_file);
}

static bool is_line_end(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* One after a backslash does not count. */
static unsigned count_newlines(const char *from, const char *to)
{
    unsigned newlines = 0;
    for (bool escaped = false; from < to; from++) {
        newlines += is_line_end(from) && !escaped;
        escaped = *from == '\\' || (escaped && !is_line_end(from));
    }
    return newlines;
}

static void tokenize(CXTranslationUnit tu, struct source *source, size_t size)
{
    CXToken *raw;
    clang_tokenize(tu,
                   clang_getRange(clang_getLocationForOffset(tu, source->file, 0),
                                  clang_getLocationForOffset(tu, source->file, (unsigned)size)),
                   &raw, &source->count);
    source->tokens = g_new(struct token, source->count);
    struct token previous = {};
    bool starts_line = true;
    for (unsigned i = 0; i < source->count; i++) {
        CXSourceRange extent = clang_getTokenExtent(tu, raw[i]);
        struct token token = {
            .start = location_offset(clang_getRangeStart(extent), nullptr),
            .end = location_offset(clang_getRangeEnd(extent), nullptr),
            .is_comment = clang_getTokenKind(raw[i]) == CXToken_Comment,
        };
        token.newlines = count_newlines(source->text + previous.end, source->text + token.start);
        token.directive = token.newlines ? 0 : previous.directive;
        starts_line |= token.newlines > 0;
        if (starts_line && source->text[token.start] == '#')
            token.directive = i + 1;
        starts_line &= token.is_comment;
        previous = source->tokens[i] = token;
    }
    clang_disposeTokens(tu, raw, source->count);
}

const struct source *sources_get(struct sources *sources, CXFile file)
{
    struct source *source = g_hash_table_lookup(sources->by_file, file);
    if (source)
        return source;
    size_t size = 0;
    source = g_new0(struct source, 1);
    source->file = file;
    source->text = file ? clang_getFileContents(sources->tu, file, &size) : nullptr;
    if (source->text)
        tokenize(sources->tu, source, size);
    g_hash_table_insert(sources->by_file, file, source);
    return source;
}

unsigned source_find(const struct source *source, unsigned offset)
{
    unsigned low = 0;
    for (unsigned high = source->count; low < high;) {
        unsigned middle = low + (high - low) / 2;
        if (source->tokens[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool source_is(const struct source *source, unsigned token, const char *spellings)
{
    if (token >= source->count)
        return false;
    struct token found = source->tokens[token];
    for (size_t length; *spellings; spellings += length + (spellings[length] == ' ')) {
        length = strcspn(spellings, " ");
        if (length == found.end - found.start &&
            memcmp(spellings, source->text + found.start, length) == 0)
            return true;
    }
    return false;
}

bool source_is_code(const struct source *source, unsigned token)
{
    return !source->tokens[token].is_comment && !source->tokens[token].directive;
}

int source_nesting(const struct source *source, unsigned token)
{
    if (!source_is_code(source, token))
        return 0;
    return source_is(source, token, "( [ {") - source_is(source, token, ") ] }");
}

static unsigned blanks_before(const struct source *source, unsigned token)
{
    unsigned start = source->tokens[token].start;
    unsigned blanks = 0;
    while (blanks < start && strchr(" \t", source->text[start - blanks - 1]))
        blanks++;
    return blanks;
}

char *source_indent(const struct source *source, unsigned token)
{
    if (token > 0 && !source->tokens[token].newlines)
        return nullptr;
    unsigned blanks = blanks_before(source, token);
    return g_strndup(source->text + source->tokens[token].start - blanks, blanks);
}

unsigned source_skip_trailing(const struct source *source, unsigned first, unsigned next)
{
    while (first > 0 && !source->tokens[first].newlines)
        first--;
    unsigned end = next;
    while (end < source->count && source->tokens[end].is_comment &&
           (source->tokens[end].newlines == 0 ||
            (end > next && source->tokens[end].newlines == 1 &&
             blanks_before(source, end) > blanks_before(source, first))))
        end++;
    return end;
}

static void copy_bytes(const struct source *source, unsigned from, unsigned to, GString *out)
{
    for (const char *at = source->text + from; at < source->text + to; at++)
        if (is_line_end(at))
            g_string_append_c(out, '\n');
        else if (*at != '\r')
            g_string_append_c(out, *at);
}

void source_copy(const struct source *source, unsigned first, unsigned end, GString *out)
{
    if (first < end)
        copy_bytes(source, source->tokens[first].start, source->tokens[end - 1].end, out);
}

void source_copy_spaced(const struct source *source, unsigned first, unsigned end, GString *out)
{
    if (first < end)
        copy_bytes(source, source->tokens[first - 1].end, source->tokens[end - 1].end, out);
}
