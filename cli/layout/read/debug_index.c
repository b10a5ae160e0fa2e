#include "read/debug_index.h"

#include <snug/layout.h>
#include <string.h>

struct walk {
    struct debug_index *index;
    GHashTable *constructors; /* from a constructor's declaration to its class */
};

struct scope {
    const char *prefix;
    Dwarf_Die *record; /* NULL unless the scope is one */
    bool is_local;
    unsigned depth;
};

static void walk_children(struct walk *walk, Dwarf_Die *parent, struct scope scope);

bool die_is_constructor(Dwarf_Die *function, Dwarf_Die *record)
{
    const char *name = die_name(function);
    size_t length = strcspn(name, "<");
    return length && length == strcspn(die_name(record), "<") &&
           strncmp(name, die_name(record), length) == 0;
}

static void walk_function(struct walk *walk, Dwarf_Die *function, struct scope scope)
{
    Dwarf_Die declaration;
    if (scope.record && die_is_constructor(function, scope.record))
        g_hash_table_insert(walk->constructors, function->addr, scope.record->addr);
    if (dwarf_hasattr(function, DW_AT_declaration))
        return;
    /* A definition repeats its file only if that is not the declaration's. */
    if (dwarf_hasattr(function, DW_AT_decl_file) &&
        die_follow(function, DW_AT_specification, &declaration)) {
        GHashTable *counts = walk->index->constructed;
        void *record = g_hash_table_lookup(walk->constructors, declaration.addr);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, record));
        g_hash_table_insert(counts, record, GUINT_TO_POINTER(count + 1));
    }
    walk_children(walk, function, (struct scope){"", nullptr, true, scope.depth});
}

static void note_unnamed_type(struct debug_index *index, Dwarf_Die *user, bool is_typedef)
{
    Dwarf_Die type;
    if (!die_follow(user, DW_AT_type, &type))
        return;
    die_peel(&type, is_typedef ? 0 : PEEL_ARRAYS);
    if (!die_keyword(&type) || *die_name(&type) || g_hash_table_contains(index->aliases, type.addr))
        return;
    if (is_typedef)
        g_hash_table_insert(index->aliases, type.addr,
                            scratch_keep(index->scratch, g_memdup2(user, sizeof *user)));
    else
        g_hash_table_add(index->member_types, type.addr);
}

static void walk_type(struct walk *walk, Dwarf_Die *type, struct scope scope)
{
    struct debug_index *index = walk->index;
    Dwarf_Die declaration;
    if (die_follow(type, DW_AT_specification, &declaration) &&
        g_hash_table_contains(index->scopes, declaration.addr))
        scope.prefix = g_hash_table_lookup(index->scopes, declaration.addr);
    if (*scope.prefix)
        g_hash_table_insert(index->scopes, type->addr, (void *)(guintptr)scope.prefix);
    if (scope.is_local)
        g_hash_table_add(index->locals, type->addr);
    if (dwarf_tag(type) == DW_TAG_typedef) {
        g_array_append_vals(index->typedefs, type, 1);
        note_unnamed_type(index, type, true);
    }
    if (!die_keyword(type))
        return;
    if (!dwarf_hasattr(type, DW_AT_declaration) && !dwarf_hasattr(type, DW_AT_signature))
        g_array_append_vals(index->records, type, 1);
    if (*die_name(type))
        scope.prefix = SCRATCH_PRINTF(index->scratch, "%s%s::", scope.prefix, die_name(type));
    scope.record = type;
    walk_children(walk, type, scope);
}

static void walk_children(struct walk *walk, Dwarf_Die *parent, struct scope scope)
{
    Dwarf_Die child;
    if (++scope.depth > SNUG_LAYOUT_MAX_DEPTH)
        return;
    FOR_EACH_CHILD(child, parent)
    {
        int tag = dwarf_tag(&child);
        if (die_keyword(&child) || tag == DW_TAG_typedef || tag == DW_TAG_enumeration_type) {
            walk_type(walk, &child, scope);
        } else if (tag == DW_TAG_member) {
            note_unnamed_type(walk->index, &child, false);
        } else if (tag == DW_TAG_subprogram) {
            walk_function(walk, &child, scope);
        } else if (tag == DW_TAG_lexical_block) {
            walk_children(walk, &child, scope);
        } else if (tag == DW_TAG_namespace) {
            struct scope inside = scope;
            const char *name = *die_name(&child) ? die_name(&child) : "(anonymous namespace)";
            if (!*die_name(&child) || !dwarf_hasattr(&child, DW_AT_export_symbols))
                inside.prefix = SCRATCH_PRINTF(walk->index->scratch, "%s%s::", scope.prefix, name);
            walk_children(walk, &child, inside);
        }
    }
}

void debug_index_init(struct debug_index *index, Dwarf *dwarf)
{
    *index = (struct debug_index){
        .records = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die)),
        .typedefs = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die)),
        .scopes = g_hash_table_new(nullptr, nullptr),
        .locals = g_hash_table_new(nullptr, nullptr),
        .aliases = g_hash_table_new(nullptr, nullptr),
        .member_types = g_hash_table_new(nullptr, nullptr),
        .constructed = g_hash_table_new(nullptr, nullptr),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .scratch = scratch_new(),
    };
    g_autoptr(GHashTable) constructors = g_hash_table_new(nullptr, nullptr);
    struct walk walk = {index, constructors};
    Dwarf_Die root;
    Dwarf_Die split;
    uint8_t kind;
    for (Dwarf_CU *unit = nullptr;
         dwarf_get_units(dwarf, unit, &unit, nullptr, &kind, &root, &split) == 0;)
        walk_children(&walk, kind == DW_UT_skeleton && split.addr ? &split : &root,
                      (struct scope){.prefix = ""});
}

void debug_index_clear(struct debug_index *index)
{
    g_array_unref(index->records);
    g_array_unref(index->typedefs);
    GHashTable *tables[] = {index->scopes,       index->locals,      index->aliases,
                            index->member_types, index->constructed, index->by_name};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_ptr_array_unref(index->scratch);
}

Dwarf_Die *debug_index_alias(const struct debug_index *index, const Dwarf_Die *record)
{
    return g_hash_table_lookup(index->aliases, record->addr);
}

const char *debug_index_name(struct debug_index *index, Dwarf_Die *type)
{
    if (debug_index_alias(index, type))
        type = debug_index_alias(index, type);
    const char *prefix = g_hash_table_lookup(index->scopes, type->addr);
    const char *name = die_name(type);
    return prefix && *name ? SCRATCH_PRINTF(index->scratch, "%s%s", prefix, name) : name;
}

bool debug_index_complete(struct debug_index *index, Dwarf_Die *record)
{
    if (!dwarf_hasattr(record, DW_AT_declaration))
        return true;
    for (guint i = g_hash_table_size(index->by_name) ? 0 : index->records->len; i-- > 0;) {
        Dwarf_Die *definition = &g_array_index(index->records, Dwarf_Die, i);
        g_hash_table_insert(index->by_name, (void *)(guintptr)debug_index_name(index, definition),
                            definition);
    }
    const Dwarf_Die *found = g_hash_table_lookup(index->by_name, debug_index_name(index, record));
    if (found)
        *record = *found;
    return found != nullptr;
}
