#include "read/parsed_records.h"

#include "common/text.h"
#include "read/cursor.h"
#include "read/stand_ins.h"
#include <string.h>

struct reader {
    struct syntax *syntax;
    const struct selection *selection;
    const char *compiler;
    Scratch *scratch;
    GHashTable *records; /* by cursor_key */
    GString *messages;
};

static struct record *read_record(struct reader *reader, CXCursor definition, const char *name);

static const char *printable(struct reader *reader, char *text)
{
    g_autofree char *taken = text;
    return text_keep_printable(reader->scratch, taken);
}

static void locate(struct reader *reader, struct record *record, CXCursor definition)
{
    CXString spelled;
    clang_getPresumedLocation(clang_getCursorLocation(definition), &spelled, &record->line,
                              nullptr);
    g_autofree char *file = take_string(spelled);
    record->path = path_resolve(file, reader->selection->directory);
    record->file =
        text_keep_printable(reader->scratch, selection_show(reader->selection, record->path));
}

static void read_member(struct reader *reader, struct record *outer, CXCursor field,
                        struct member *member)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(field));
    while (clang_getArrayElementType(type).kind != CXType_Invalid)
        type = clang_getArrayElementType(type);
    CXCursor nested = cursor_of_record(type);
    bool is_inner = cursor_is_record(nested) && clang_Cursor_isAnonymous(nested) &&
                    cursor_is_record(clang_getCursorLexicalParent(nested));
    member->name = printable(reader, cursor_name(field));
    member->is_bit_field = clang_Cursor_isBitField(field);
    member->declaration =
        *member->name || !is_inner
            ? printable(reader, cursor_print_member(field))
            : SCRATCH_PRINTF(reader->scratch, "(anonymous %s)", cursor_keyword(nested));
    if (!cursor_is_record(nested))
        return;
    /* In `struct { ... } a, b;` the type is shown once. */
    bool is_new = !g_hash_table_contains(reader->records, cursor_key(nested));
    g_autofree char *name = is_inner
                                ? g_strdup_printf("%s.%s", outer->name, member_label(member))
                                : take_string(clang_getTypeSpelling(clang_getCursorType(nested)));
    member->nested = read_record(reader, nested, name);
    if (is_inner && is_new) {
        member->inner = member->nested;
        member->inner->is_inner = true;
    }
}

static bool takes_no_room(const struct member *member)
{
    return member->nested && !member->nested->member_count && !member->nested->hides_head &&
           strstr(member->declaration, "no_unique_address]]");
}

/* Asking libclang for each offset is slow, so it is kept for what the engine does not model. */
static void ask_for_places(const struct model *model, struct record *record)
{
    const struct description *description = record->syntax;
    record->layout =
        (snug_layout){.size = description->type.size, .align = description->type.align};
    for (size_t i = 0; i < record->member_count; i++) {
        const snug_member *member = &description->type.members[i];
        CXType type = clang_getCursorType(description->fields[i]);
        snug_layout layout = {.size = (uint64_t)MAX(clang_Type_getSizeOf(type), 0), .align = 1};
        snug_layout_of(model->rules, member->type, &layout, nullptr, nullptr);
        if (takes_no_room(&record->members[i]))
            layout.size = 0;
        record->members[i].place =
            (snug_place){(uint64_t)clang_Cursor_getOffsetOfField(description->fields[i]),
                         member->bit_field ? member->width : 8 * layout.size, layout.align};
    }
}

static void compute_places(struct reader *reader, struct record *record)
{
    const struct description *description = record->syntax;
    g_autofree snug_place *places = g_new0(snug_place, record->member_count);
    snug_layout_error error;
    record->fit = (struct fit){reader->syntax->model.rules, description->type,
                               description->least_pack, false};
    if (!snug_layout_of(record->fit.rules, &description->type, &record->layout, places, &error))
        text_append_lines(reader->messages, "%s:%u: error: %s: %s", record->file, record->line,
                          record->name, error.message);
    for (size_t i = 0; i < record->member_count; i++)
        record->members[i].place = places[i];
}

static struct record *read_record(struct reader *reader, CXCursor definition, const char *name)
{
    struct record *record = g_hash_table_lookup(reader->records, cursor_key(definition));
    if (record)
        return record;
    const struct toolchain *toolchain = reader->syntax->input->toolchain;
    const struct description *description = model_describe(&reader->syntax->model, definition);
    struct class_traits traits = description->traits;
    uint32_t cache_line = reader->selection->options->cache_line;
    record = SCRATCH_NEW(reader->scratch, struct record, 1);
    *record = (struct record){
        .name = text_keep_printable(reader->scratch, name),
        .target = toolchain->name,
        .compiler = reader->compiler,
        .cache_line = cache_line ? cache_line : toolchain->cache_line,
        .is_union = definition.kind == CXCursor_UnionDecl,
        .has_constructors = toolchain->is_cxx,
        .hides_head = traits.hides_head,
        .hides_tail = traits.hides_tail,
        .members = SCRATCH_NEW(reader->scratch, struct member, description->field_count),
        .member_count = description->field_count,
        .syntax = description,
        .unsupported =
            traits.unsupported ? text_keep_printable(reader->scratch, traits.unsupported) : nullptr,
    };
    g_hash_table_insert(reader->records, cursor_key(definition), record);
    locate(reader, record, definition);
    for (size_t i = 0; i < record->member_count; i++)
        read_member(reader, record, description->fields[i], &record->members[i]);
    if (record->unsupported)
        ask_for_places(&reader->syntax->model, record);
    else
        compute_places(reader, record);
    record_count_padding(record);
    return record;
}

static void note_inclusion(CXFile file, [[maybe_unused]] CXSourceLocation *stack,
                           [[maybe_unused]] unsigned depth, CXClientData has_integers)
{
    g_autofree char *name = take_string(clang_getFileName(file));
    g_autofree char *integers = stand_ins_integer_header();
    *(bool *)has_integers |= g_str_equal(name, integers);
}

/* Where snug has changed clang's types, the figures are not those of clang by itself. */
static const char *name_compiler(const struct syntax *syntax, Scratch *scratch)
{
    const struct toolchain *toolchain = syntax->input->toolchain;
    bool is_adapted = toolchain->adapts_types;
    clang_getInclusions(syntax->unit.tu, note_inclusion, &is_adapted);
    return SCRATCH_PRINTF(scratch, "%s%s", toolchain->libclang.traits.compiler,
                          is_adapted ? " with the target's integers" : "");
}

bool parsed_records_read(struct syntax *syntax, const GArray *found,
                         const struct selection *selection, Scratch *scratch, GPtrArray *records,
                         GString *messages)
{
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    for (guint i = 0; i < found->len; i++)
        if (!g_array_index(found, struct found, i).is_template)
            g_array_append_val(definitions, g_array_index(found, struct found, i).definition);
    syntax_describe(syntax, definitions);

    g_autoptr(GHashTable) by_cursor = g_hash_table_new(nullptr, nullptr);
    struct reader reader = {syntax,  selection, name_compiler(syntax, scratch),
                            scratch, by_cursor, messages};
    for (guint i = 0; i < found->len; i++) {
        const struct found *each = &g_array_index(found, struct found, i);
        if (each->is_template)
            continue;
        gsize before = messages->len;
        struct record *record = read_record(&reader, each->definition, each->name);
        if (messages->len > before)
            return false;
        record->name = text_keep_printable(scratch, each->name);
        long long align = clang_Type_getAlignOf(each->type);
        if (align != clang_Type_getAlignOf(clang_getCursorType(each->definition)))
            record->layout.align = (uint64_t)align;
        g_autofree char *key =
            g_strdup_printf("%s:%u %s %ju %s", record->path, record->line, record->name,
                            (uintmax_t)record->layout.size, record->target);
        if (selection_claim(selection, key, 0))
            g_ptr_array_add(records, record);
    }
    return true;
}
