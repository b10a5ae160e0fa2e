#include "rewrite/declaration.h"

#include "read/cursor.h"
#include "rewrite/body.h"
#include "rewrite/declarators.h"
#include <string.h>

struct writer {
    const struct body *body;
    const struct description *record;
    GString *out;
    const char *margin; /* the indent of the record itself */
    const char *indent; /* and of a member that did not start a line */
    const struct branch *branch;
    struct range label;
    size_t others_written; /* the pieces before this that declare no field are written */
    bool has_begun;
    bool *written; /* for each piece */
};

static void start_line(struct writer *writer, unsigned token, const char *otherwise)
{
    const struct body *body = writer->body;
    g_autofree char *indent = source_indent(body->source, token);
    bool after_blank = body->source->tokens[token].newlines > 1 && writer->has_begun;
    writer->has_begun = true;
    g_string_append_printf(writer->out, "\n%s%s", after_blank ? "\n" : "",
                           indent ? indent : otherwise);
}

static void write_line(struct writer *writer, struct range range, const char *indent)
{
    start_line(writer, range.first, indent);
    source_copy(writer->body->source, range.first, range.end, writer->out);
}

static bool encloses(const struct branch *outer, const struct branch *inner)
{
    while (inner && inner != outer)
        inner = inner->outer;
    return inner == outer;
}

/* Whether `to` is inside `from` or a later arm of its #if. */
static bool leads_to(const struct branch *from, const struct branch *to)
{
    for (; to; to = to->outer)
        if (to->endif == from->endif)
            return to->directive.first >= from->directive.first;
    return false;
}

static void open_branch(struct writer *writer, const struct branch *branch)
{
    if (!branch || encloses(branch, writer->branch))
        return;
    open_branch(writer, branch->earlier ? branch->earlier : branch->outer);
    write_line(writer, branch->directive, "");
    writer->branch = branch;
}

/* A member that leaves its #if takes the condition with it. */
static void enter_branch(struct writer *writer, const struct branch *branch)
{
    for (; writer->branch && !leads_to(writer->branch, branch);
         writer->branch = writer->branch->outer)
        write_line(writer, *writer->branch->endif, "");
    open_branch(writer, branch);
}

static void enter_piece(struct writer *writer, const struct piece *piece)
{
    if (piece->label.first != writer->label.first) {
        enter_branch(writer, nullptr);
        bool is_class = writer->record->definition.kind == CXCursor_ClassDecl;
        g_autofree char *indent = source_indent(writer->body->source, writer->label.first);
        if (piece->label.first)
            write_line(writer, piece->label, writer->margin);
        else
            g_string_append_printf(writer->out, "\n%s%s:", indent ? indent : writer->margin,
                                   is_class ? "private" : "public");
        writer->label = piece->label;
    }
    enter_branch(writer, piece->branch);
}

/* Types, functions and directives still come before every member that they came before. */
static void write_others_before(struct writer *writer, size_t end)
{
    for (; writer->others_written < end; writer->others_written++) {
        const struct piece *piece = PIECE_AT(writer->body, writer->others_written);
        if (piece->field_count == 0) {
            enter_piece(writer, piece);
            write_line(writer, piece->whole, writer->indent);
        }
    }
}

struct dependency {
    const struct writer *writer;
    const struct piece *user;
    char *name;
};

static enum CXChildVisitResult find_unwritten(CXCursor cursor, [[maybe_unused]] CXCursor parent,
                                              CXClientData data)
{
    struct dependency *dependency = data;
    const struct body *body = dependency->writer->body;
    CXCursor used = clang_getCursorReferenced(cursor);
    CXFile file;
    unsigned token =
        source_find(body->source, location_offset(clang_getCursorLocation(used), &file));
    if (!clang_File_isEqual(file, body->source->file) || token <= body->open ||
        token >= dependency->user->whole.first)
        return CXChildVisit_Recurse;
    const struct piece *piece = dependency->user;
    while (piece > PIECE_AT(body, 0) && piece->whole.first > token)
        piece--;
    if (piece->field_count == 0 || dependency->writer->written[piece - PIECE_AT(body, 0)])
        return CXChildVisit_Recurse;
    dependency->name = cursor_name(used);
    return CXChildVisit_Break;
}

/* Whether a directive that followed `piece`, and is already written, could change its meaning. */
static bool is_overtaken_by_directive(const struct writer *writer, size_t index)
{
    const struct source *source = writer->body->source;
    struct range code = PIECE_AT(writer->body, index)->code;
    for (size_t later = index + 1; later < writer->others_written; later++) {
        unsigned hash = PIECE_AT(writer->body, later)->code.first;
        if (source->tokens[hash].directive != hash + 1)
            continue;
        if (source_is(source, hash + 1, "undef include pragma"))
            return true;
        g_autoptr(GString) macro = g_string_new(nullptr);
        source_copy(source, hash + 2, hash + 2 + source_is(source, hash + 1, "define"), macro);
        for (unsigned at = code.first; at < code.end; at++)
            if (source_is(source, at, macro->str))
                return true;
    }
    return false;
}

static bool stays_whole(const struct piece *piece, const size_t *order, size_t left)
{
    for (size_t i = 0; i < piece->field_count; i++)
        if (i >= left || order[i] != piece->first_field + i)
            return false;
    return true;
}

/* Returns the obstacle, if there is one. */
static char *write_members(struct writer *writer, const size_t *order)
{
    const struct body *body = writer->body;
    const struct description *record = writer->record;
    size_t whole_until = 0;
    for (size_t i = 0; i < record->field_count; i++) {
        size_t index = body->sites[order[i]].piece;
        const struct piece *piece = PIECE_AT(body, index);
        const char *name = record->type.members[order[i]].name;
        struct dependency dependency = {writer, piece, nullptr};
        clang_visitChildren(record->fields[order[i]], find_unwritten, &dependency);
        g_autofree char *needed = dependency.name;
        if (needed)
            return g_strdup_printf("'%s' would come before '%s', which it uses", name, needed);
        if (is_overtaken_by_directive(writer, index))
            return g_strdup_printf("'%s' would cross a directive that may change it", name);
        if (i < whole_until)
            continue;

        write_others_before(writer, index);
        enter_piece(writer, piece);
        writer->written[index] = true;
        if (stays_whole(piece, order + i, record->field_count - i)) {
            write_line(writer, piece->whole, writer->indent);
            whole_until = i + piece->field_count;
            continue;
        }
        g_autofree char *own = source_indent(body->source, piece->whole.first);
        writer->has_begun = true;
        g_string_append_printf(writer->out, "\n%s", own ? own : writer->indent);
        if (!declarators_write_one(body, order[i], own ? own : writer->indent, writer->out))
            return g_strdup_printf("'%s' shares a declaration that cannot be split", name);
    }
    write_others_before(writer, body->pieces->len);
    enter_branch(writer, nullptr);
    return nullptr;
}

/* Back over `typedef`, attributes and the like, then over the comments just above. `*depth` gets
 * the macro calls that the record is an argument of. */
static unsigned statement_start(const struct body *body, int *depth)
{
    const struct source *source = body->source;
    unsigned code = body->open;
    for (unsigned at = code; at-- > 0 && !source->tokens[at].directive;) {
        if (source_is(source, at, "; { }") ||
            (source_is(source, at, "public private protected") && source_is(source, at + 1, ":"))) {
            code += source_is(source, code, ":");
            break;
        }
        *depth += source_nesting(source, at);
        code = source->tokens[at].is_comment ? code : at;
    }
    while (source->tokens[code].is_comment)
        code++;
    while (code > 0 && source->tokens[code].newlines <= 1 && source->tokens[code - 1].is_comment &&
           (code == 1 || source->tokens[code - 1].newlines))
        code--;
    return code;
}

static unsigned statement_end(const struct body *body, unsigned start, int depth)
{
    const struct source *source = body->source;
    bool in_macro = depth > 0;
    unsigned at = body->close + 1;
    for (; at < source->count && !source->tokens[at].directive; at++) {
        depth += source_nesting(source, at);
        if (depth <= 0 && (in_macro || source_is(source, at, ";")))
            return source_skip_trailing(source, start,
                                        at + 1 + (in_macro && source_is(source, at + 1, ";")));
    }
    return at;
}

static unsigned line_at(CXTranslationUnit tu, const struct source *source, unsigned offset)
{
    unsigned line;
    clang_getFileLocation(clang_getLocationForOffset(tu, source->file, offset), nullptr, &line,
                          nullptr, nullptr);
    return line;
}

/* The first line starts after any byte-order mark. */
static unsigned line_start(const struct source *source, unsigned offset)
{
    while (offset > source->tokens[0].start && !strchr("\r\n", source->text[offset - 1]))
        offset--;
    while (offset > 0 && strchr(" \t", source->text[offset - 1]))
        offset--;
    return offset;
}

/* The lines from one brace to the other, with `members` between the two. */
static void make_edit(CXTranslationUnit tu, const struct body *body, const char *members,
                      Scratch *scratch, struct edit *edit)
{
    const struct source *source = body->source;
    unsigned open = source->tokens[body->first - 1].end;
    unsigned close = source->tokens[body->close].start;
    unsigned start = line_start(source, source->tokens[body->open].start);
    const char *last_line = source->text + line_start(source, close);
    const char *first = source->text + start;
    const char *last = source->text + close;
    edit->first_line = line_at(tu, source, start);
    edit->last_line = line_at(tu, source, close);
    edit->old_first_line = SCRATCH_PRINTF(scratch, "%.*s", (int)strcspn(first, "\r\n"), first);
    edit->old_last_line =
        SCRATCH_PRINTF(scratch, "%.*s", (int)strcspn(last_line, "\r\n"), last_line);
    edit->text = SCRATCH_PRINTF(scratch, "%.*s%s\n%.*s", (int)(open - start), first, members,
                                (int)strcspn(last, "\r\n"), last);
}

/* `*members` gets the part between the braces. */
static char *write_record(const struct body *body, const struct description *record,
                          const size_t *order, char **members, char **obstacle)
{
    int depth = 0;
    unsigned start = statement_start(body, &depth);
    g_autofree char *margin = source_indent(body->source, start);
    g_autofree char *usual = source_indent(body->source, body->sites[0].start);
    g_autofree char *indent = usual ? g_strdup(usual) : g_strconcat("    ", margin, nullptr);
    struct writer writer = {.body = body,
                            .record = record,
                            .out = g_string_new(margin),
                            .margin = margin ? margin : "",
                            .indent = indent,
                            .written = SCRATCH_NEW(body->scratch, bool, body->pieces->len)};

    source_copy(body->source, start, body->first, writer.out);
    gsize head = writer.out->len;
    *obstacle = write_members(&writer, order);
    *members = g_strdup(writer.out->str + head);
    g_autofree char *closing = source_indent(body->source, body->close);
    g_string_append_printf(writer.out, "\n%s", closing ? closing : writer.margin);
    source_copy(body->source, body->close, statement_end(body, start, depth), writer.out);
    return g_string_free(writer.out, *obstacle != nullptr);
}

const char *declaration_reorder(struct sources *sources, const struct description *record,
                                const size_t *order, Scratch *scratch, struct edit *edit,
                                char **obstacle)
{
    struct body body;
    g_autofree char *members = nullptr;
    *obstacle = g_strdup(body_split(&body, sources, record));
    char *text = *obstacle ? nullptr : write_record(&body, record, order, &members, obstacle);
    if (text)
        make_edit(sources->tu, &body, members, scratch, edit);
    body_clear(&body);
    return scratch_keep(scratch, text);
}
