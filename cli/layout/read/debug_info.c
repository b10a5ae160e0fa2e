#include "read/debug_info.h"

#include "common/text.h"
#include <inttypes.h>

struct search {
    const struct toolchain *toolchain;
    const struct selection *selection;
    Scratch *scratch;
    GPtrArray *found;
    GHashTable *covered; /* from a path to whether the selection covers it */
    GHashTable *listed;  /* each unit of a program repeats its headers' types */
};

static bool is_covered(struct search *search, const char *path)
{
    void *covered;
    if (path && !g_hash_table_lookup_extended(search->covered, path, nullptr, &covered)) {
        covered = GINT_TO_POINTER(selection_covers(search->selection, path));
        g_hash_table_insert(search->covered, (void *)(guintptr)path, covered);
    }
    return path && covered;
}

/* Closures, and whatever else the compiler makes for itself. */
static bool is_made_up(Dwarf_Die *definition)
{
    Dwarf_Die child;
    if (*die_name(definition))
        return *die_name(definition) == '<' || dwarf_hasattr(definition, DW_AT_artificial);
    FOR_EACH_CHILD(child, definition)
    if (g_str_has_prefix(die_name(&child), "operator()") ||
        g_str_equal(die_name(&child), "<lambda>"))
        return true;
    return die_number(definition, DW_AT_decl_line) == 0;
}

/* In a function, GCC lets a member's length be a variable. */
static bool has_fixed_size(Dwarf_Die *definition)
{
    return dwarf_bytesize(definition) >= 0 || die_number(definition, DW_AT_byte_size);
}

/* `alias` is the typedef that it was asked for by, or NULL. */
static void list(struct search *search, struct debug_reader *reader, Dwarf_Die *definition,
                 Dwarf_Die *alias)
{
    const char *own_name = debug_reader_name(reader, definition);
    char *key = g_strdup_printf(
        "%s:%" PRIu64 ":%" PRIu64 " %s %" PRIu64 " %s", debug_reader_path(reader, definition),
        die_number(definition, DW_AT_decl_line), die_number(definition, DW_AT_decl_column),
        own_name, die_number(definition, DW_AT_byte_size), reader->model->target);
    unsigned precedence =
        GPOINTER_TO_UINT(g_hash_table_lookup(reader->index.constructed, definition->addr));
    if (!g_hash_table_add(search->listed, key) || !has_fixed_size(definition) ||
        !selection_claim(search->selection, key, precedence))
        return;
    struct debug_record *read = debug_record_read(reader, definition, nullptr);
    if (!read)
        return;
    read->record.precedence = precedence;
    if (alias) {
        read->record.name =
            text_keep_printable(search->scratch, debug_index_name(&reader->index, alias));
        read->typedef_align = die_number(alias, DW_AT_alignment);
    }
    g_ptr_array_add(search->found, read);
}

static void search_records(struct search *search, struct debug_reader *reader)
{
    struct debug_index *index = &reader->index;
    bool lists_everything = search->selection->options->types->len == 0;
    for (guint i = 0; i < index->records->len; i++) {
        Dwarf_Die *definition = &g_array_index(index->records, Dwarf_Die, i);
        bool has_alias = debug_index_alias(index, definition);
        if (!is_covered(search, debug_reader_path(reader, definition)) || is_made_up(definition) ||
            (!has_alias && g_hash_table_contains(index->member_types, definition->addr)))
            continue;
        if (lists_everything ||
            selection_names(search->selection, debug_index_name(index, definition),
                            has_alias ? nullptr : die_keyword(definition)))
            list(search, reader, definition, nullptr);
    }
    for (guint i = 0; !lists_everything && i < index->typedefs->len; i++) {
        Dwarf_Die *alias = &g_array_index(index->typedefs, Dwarf_Die, i);
        Dwarf_Die type = *alias;
        die_peel(&type, PEEL_TYPEDEFS);
        if (die_keyword(&type) && debug_index_complete(index, &type) &&
            is_covered(search, debug_reader_path(reader, &type)) &&
            selection_names(search->selection, debug_index_name(index, alias), nullptr))
            list(search, reader, &type, alias);
    }
}

static void search_object(const struct object *object, void *data)
{
    struct search *search = data;
    const struct toolchain *toolchain = search->toolchain;
    struct record model = {
        .target = toolchain ? toolchain->name : object->target,
        .compiler = toolchain ? toolchain->compiler.traits.compiler : nullptr,
        .cache_line = toolchain ? toolchain->cache_line : object->rules->cache_line,
    };
    if (search->selection->options->cache_line)
        model.cache_line = search->selection->options->cache_line;
    g_autoptr(GHashTable) paths = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) records = g_hash_table_new(nullptr, nullptr);
    struct debug_reader reader = {
        .object = object,
        .selection = search->selection,
        .model = &model,
        .rules = toolchain ? &toolchain->compiler.traits.rules : object->rules,
        .is_ms_struct = toolchain && toolchain->compiler.traits.foreign_bit_fields,
        .scratch = search->scratch,
        .paths = paths,
        .records = records,
    };
    debug_index_init(&reader.index, object->dwarf);
    search_records(search, &reader);
    debug_index_clear(&reader.index);
}

/* Files keep the order in which they first appear. */
static int compare_places(const void *left, const void *right, void *file_ranks)
{
    const struct debug_record *a = *(void *const *)left;
    const struct debug_record *b = *(void *const *)right;
    if (a->record.path != b->record.path)
        return GPOINTER_TO_INT(g_hash_table_lookup(file_ranks, a->record.path)) -
               GPOINTER_TO_INT(g_hash_table_lookup(file_ranks, b->record.path));
    return a->record.line != b->record.line ? (int)(a->record.line - b->record.line)
                                            : (int)(a->column - b->column);
}

const char *debug_info_read(const char *path, const struct toolchain *toolchain,
                            const struct selection *selection, Scratch *scratch, GPtrArray *records)
{
    g_autoptr(GHashTable) covered = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    struct search search = {toolchain, selection, scratch, records, covered, listed};
    const char *trouble = object_visit(path, search_object, &search);

    g_autoptr(GHashTable) file_ranks = g_hash_table_new(nullptr, nullptr);
    for (guint i = records->len; i-- > 0;) {
        const struct record *record = records->pdata[i];
        g_hash_table_insert(file_ranks, (void *)(guintptr)record->path, GUINT_TO_POINTER(i));
    }
    g_ptr_array_sort_with_data(records, compare_places, file_ranks);
    return trouble;
}
