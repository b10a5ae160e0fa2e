#include "rewrite/body.h"

#include "read/cursor.h"

static const char by_macro[] = "the preprocessor writes its braces or its members";
static const char tangled[] = "a preprocessor conditional cuts across a declaration";

enum { ENDS_DECLARATION = 1, STARTS_LABEL = 2 };

struct splitter {
    struct body *body;
    const struct description *record;
    guint8 *marks; /* for each token from the opening brace */
    struct piece next;
    size_t fields_seen;
};

/* G_MAXUINT if the location is in another file. */
static unsigned token_at(const struct source *source, CXSourceLocation location)
{
    CXFile file;
    unsigned offset = location_offset(location, &file);
    return clang_File_isEqual(file, source->file) ? source_find(source, offset) : G_MAXUINT;
}

static struct range range_of(const struct source *source, CXCursor cursor)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    return (struct range){token_at(source, clang_getRangeStart(extent)),
                          token_at(source, clang_getRangeEnd(extent))};
}

static bool find_braces(struct body *body, CXCursor definition)
{
    struct range whole = range_of(body->source, definition);
    if (whole.first >= whole.end || !source_is(body->source, whole.end - 1, "}"))
        return false;
    body->close = whole.end - 1;
    int depth = 0;
    for (body->open = body->close; body->open > whole.first; body->open--)
        if ((depth += source_nesting(body->source, body->open)) == 0)
            return true;
    return false;
}

static bool find_sites(struct body *body, const struct description *record)
{
    body->sites = SCRATCH_NEW(body->scratch, struct site, record->field_count);
    for (size_t i = 0; i < record->field_count; i++) {
        struct range range = range_of(body->source, record->fields[i]);
        unsigned name = token_at(body->source, clang_getCursorLocation(record->fields[i]));
        if (name <= body->open || name >= body->close)
            return false;
        body->sites[i] = (struct site){MIN(range.first, name), name, MAX(range.end, name + 1), 0};
    }
    return true;
}

/* Marks the declarations that end with no semicolon: labels, functions and some macros. */
static void mark_declarations(struct splitter *splitter)
{
    const struct body *body = splitter->body;
    g_autoptr(GArray) children = cursor_children(splitter->record->definition);
    unsigned next_start = body->close;
    for (guint i = children->len; i-- > 0;) {
        CXCursor child = CURSOR_AT(children, i);
        struct range range = range_of(body->source, child);
        if (!clang_isDeclaration(child.kind) || range.first <= body->open ||
            range.first >= range.end || range.end > body->close)
            continue;
        bool is_label = child.kind == CXCursor_CXXAccessSpecifier;
        unsigned at = range.end;
        while (at < next_start && !source_is(body->source, at, "; #"))
            at++;
        if (is_label || (at <= next_start && !source_is(body->source, at, ";")))
            splitter->marks[range.end - 1 - body->open] |= ENDS_DECLARATION;
        if (is_label)
            splitter->marks[range.first - body->open] |= STARTS_LABEL;
        next_start = range.first;
    }
}

static void add_piece(struct splitter *splitter, struct range code, unsigned end)
{
    struct body *body = splitter->body;
    struct piece piece = splitter->next;
    piece.code = code;
    piece.whole.end = end;
    piece.first_field = splitter->fields_seen;
    for (; splitter->fields_seen < splitter->record->field_count &&
           body->sites[splitter->fields_seen].name < end;
         piece.field_count++)
        body->sites[splitter->fields_seen++].piece = body->pieces->len;
    if (piece.whole.first < end)
        g_array_append_val(body->pieces, piece);
    splitter->next.whole.first = end;
}

/* Makes a piece of the comments before `range`, and steps over the range itself. */
static void skip(struct splitter *splitter, struct range range)
{
    add_piece(splitter, (struct range){range.first, range.first}, range.first);
    splitter->next.whole.first = range.end;
}

static bool read_directive(struct splitter *splitter, unsigned first)
{
    struct body *body = splitter->body;
    const struct source *source = body->source;
    struct range line = {first, first};
    while (source->tokens[line.end].directive == first + 1)
        line.end++;

    const struct branch *current = splitter->next.branch;
    bool opens = source_is(source, first + 1, "if ifdef ifndef");
    bool closes = source_is(source, first + 1, "endif");
    if (!opens && !closes && !source_is(source, first + 1, "else elif elifdef elifndef")) {
        add_piece(splitter, line, line.end);
        return true;
    }
    if (!opens && !current)
        return false;
    skip(splitter, line);
    if (closes) {
        *current->endif = line;
        splitter->next.branch = current->outer;
        return true;
    }
    struct branch *branch = SCRATCH_NEW(body->scratch, struct branch, 1);
    *branch =
        opens ? (struct branch){current, nullptr, line, SCRATCH_NEW(body->scratch, struct range, 1)}
              : (struct branch){current->outer, current, line, current->endif};
    splitter->next.branch = branch;
    return true;
}

/* The token after the statement that starts at `first`, or 0 if it cannot stand alone. */
static unsigned statement_end(const struct splitter *splitter, unsigned first)
{
    const struct body *body = splitter->body;
    const struct source *source = body->source;
    int depth = 0;
    int conditionals = 0;
    unsigned end = first;
    for (unsigned at = first; at < body->close && depth >= 0 && conditionals >= 0; at++) {
        bool starts_directive = source->tokens[at].directive == at + 1;
        if (starts_directive && depth == 0) {
            /* Only inactive code, or a macro that gives nothing, may stop short like this. */
            size_t field = splitter->fields_seen;
            bool has_field = field < splitter->record->field_count && body->sites[field].name < at;
            return has_field || conditionals ? 0 : end;
        }
        if (starts_directive)
            conditionals +=
                source_is(source, at + 1, "if ifdef ifndef") - source_is(source, at + 1, "endif");
        if (!source_is_code(source, at))
            continue;
        end = at + 1;
        depth += source_nesting(source, at);
        if (depth == 0 &&
            (source_is(source, at, ";") || splitter->marks[at - body->open] & ENDS_DECLARATION))
            break;
    }
    return depth == 0 && conditionals == 0 ? end : 0;
}

static bool read_statement(struct splitter *splitter, unsigned first)
{
    const struct body *body = splitter->body;
    struct range code = {first, statement_end(splitter, first)};
    if (!code.end)
        return false;
    unsigned end = source_skip_trailing(body->source, first, code.end);
    unsigned label = first;
    while (label < code.end && !(splitter->marks[label - body->open] & STARTS_LABEL))
        label++;
    if (label == code.end) {
        add_piece(splitter, code, end);
        return true;
    }
    add_piece(splitter, (struct range){first, label}, label);
    splitter->next.whole.first = end;
    splitter->next.label = (struct range){label, end};
    return !splitter->next.branch;
}

const char *body_split(struct body *body, struct sources *sources, const struct description *record)
{
    CXFile file;
    location_offset(clang_getCursorLocation(record->definition), &file);
    *body = (struct body){.source = sources_get(sources, file),
                          .pieces = g_array_new(FALSE, FALSE, sizeof(struct piece)),
                          .scratch = scratch_new()};
    if (!find_braces(body, record->definition) || !find_sites(body, record))
        return by_macro;

    const struct token *tokens = body->source->tokens;
    for (body->first = body->open + 1;
         tokens[body->first].is_comment && !tokens[body->first].newlines;)
        body->first++;
    struct splitter splitter = {
        .body = body,
        .record = record,
        .marks = SCRATCH_NEW(body->scratch, guint8, body->close - body->open),
        .next = {.whole = {body->first, body->first}},
    };
    mark_declarations(&splitter);
    for (unsigned at = body->first; at < body->close; at = MAX(at + 1, splitter.next.whole.first))
        if (!tokens[at].is_comment &&
            !(tokens[at].directive ? read_directive(&splitter, at) : read_statement(&splitter, at)))
            return tangled;
    skip(&splitter, (struct range){body->close, body->close});
    return splitter.next.branch ? tangled : nullptr;
}

void body_clear(struct body *body)
{
    g_array_unref(body->pieces);
    g_ptr_array_unref(body->scratch);
}
