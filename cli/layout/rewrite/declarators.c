#include "rewrite/declarators.h"

/* Where the specifiers end: in `const char *const a`, at the star. 0 if that is uncertain. */
static unsigned first_declarator(const struct body *body, const struct piece *piece)
{
    static const char around_stars[] = "* & && ( const volatile restrict __restrict __restrict__";
    const struct source *source = body->source;
    const struct site *site = &body->sites[piece->first_field];
    unsigned start = site->name;
    /* An unnamed bit-field is located at its type. */
    if (start == site->start)
        while (start < site->end && !source_is(source, start, ":"))
            start++;
    if (source_is(source, start - 1, "("))
        return 0;
    for (unsigned at = start; at-- > piece->code.first && source_is(source, at, around_stars);)
        if (source_is(source, at, "* & && ("))
            start = at;

    /* A body cannot be repeated, and a star or bracket left over belongs to the declarator. */
    int depth = 0;
    for (unsigned at = piece->code.first; at < start; at++) {
        depth += source_nesting(source, at);
        if (source_is(source, at, "{") || (depth == 0 && source_is(source, at, "* &")))
            return 0;
    }
    return depth == 0 && start > piece->code.first && !source_is(source, start - 1, "::") ? start
                                                                                          : 0;
}

/* The comma or semicolon after a field's declarator, or 0 if a macro hides it. */
static unsigned separator_after(const struct body *body, const struct piece *piece, size_t field)
{
    bool is_last = field == piece->first_field + piece->field_count - 1;
    unsigned limit = is_last ? piece->code.end : body->sites[field + 1].end;
    int depth = 0;
    for (unsigned at = body->sites[field].end; at < limit && depth >= 0; at++) {
        depth += source_nesting(body->source, at);
        if (depth == 0 && source_is(body->source, at, is_last ? ";" : ","))
            return at;
    }
    return 0;
}

bool declarators_write_one(const struct body *body, size_t field, const char *indent, GString *out)
{
    const struct source *source = body->source;
    const struct piece *piece = PIECE_AT(body, body->sites[field].piece);
    bool is_first = field == piece->first_field;
    unsigned specifiers_end = first_declarator(body, piece);
    unsigned before = is_first ? piece->code.first : separator_after(body, piece, field - 1);
    unsigned after = separator_after(body, piece, field);
    if (!specifiers_end || !before || !after)
        return false;

    if (is_first) {
        source_copy(source, piece->whole.first, after, out);
    } else {
        unsigned start = source_skip_trailing(source, piece->code.first, before + 1);
        for (; source->tokens[start].is_comment; start++) {
            source_copy(source, start, start + 1, out);
            g_string_append_printf(out, "\n%s", indent);
        }
        /* A comment among the specifiers stays with the first member. */
        for (unsigned at = piece->code.first; at < specifiers_end; at++)
            if (!source->tokens[at].is_comment)
                (at == piece->code.first ? source_copy : source_copy_spaced)(source, at, at + 1,
                                                                             out);
        g_string_append_c(out, ' ');
        source_copy(source, start, after, out);
    }
    if (source->tokens[after - 1].is_comment && source->tokens[after].newlines)
        g_string_append_printf(out, "\n%s", indent);
    g_string_append_c(out, ';');
    source_copy_spaced(source, after + 1,
                       source_skip_trailing(source, piece->code.first, after + 1), out);
    return true;
}
