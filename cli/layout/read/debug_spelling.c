#include "read/debug_spelling.h"

#include <inttypes.h>
#include <string.h>

/* Only a damaged file has more layers in one declaration, parameters included. */
enum { MOST_LAYERS = 1000 };

struct speller {
    struct debug_index *index;
    bool is_cxx;
    int layers;
};

static void spell(struct speller *speller, Dwarf_Die *user, GString *declarator);

/* GCC's "long unsigned int" is more usually "unsigned long". */
static char *spell_integer(const char *name)
{
    if (!g_str_has_suffix(name, " int") || g_str_has_prefix(name, "unsigned"))
        return g_strdup(name);
    bool is_unsigned = g_str_has_suffix(name, " unsigned int");
    size_t length = strlen(name) - strlen(is_unsigned ? " unsigned int" : " int");
    return g_strdup_printf("%s%.*s", is_unsigned ? "unsigned " : "", (int)length, name);
}

static char *spell_name(struct speller *speller, Dwarf_Die *type)
{
    const char *keyword = dwarf_tag(type) == DW_TAG_enumeration_type ? "enum" : die_keyword(type);
    const char *name = debug_index_name(speller->index, type);
    if (!keyword)
        return spell_integer(name);
    if (*name && (speller->is_cxx || !*die_name(type)))
        return g_strdup(name);
    return g_strdup_printf("%s %s", keyword, *name ? name : "(unnamed)");
}

static void append_parameters(struct speller *speller, Dwarf_Die *function, GString *declarator)
{
    const char *separator = "";
    Dwarf_Die child;
    g_string_append_c(declarator, '(');
    FOR_EACH_CHILD(child, function)
    {
        g_autoptr(GString) parameter = g_string_new(nullptr);
        if (dwarf_hasattr(&child, DW_AT_artificial))
            continue;
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            spell(speller, &child, parameter);
        else if (*separator || speller->is_cxx)
            g_string_append(parameter, "...");
        g_string_append_printf(declarator, "%s%s", separator, parameter->str);
        separator = ", ";
    }
    g_string_append(declarator, *separator || speller->is_cxx ? ")" : "void)");
}

static void append_bounds(Dwarf_Die *array, GString *declarator)
{
    Dwarf_Die child;
    FOR_EACH_CHILD(child, array)
    {
        uint64_t count;
        if (die_count(&child, &count))
            g_string_append_printf(declarator, "[%" PRIu64 "]", count);
        else
            g_string_append(declarator, "[]");
    }
}

static void prepend_word(GString *declarator, const char *word)
{
    if (declarator->len && *declarator->str != '[')
        g_string_prepend_c(declarator, ' ');
    g_string_prepend(declarator, word);
}

static void spell_pointer(struct speller *speller, Dwarf_Die *type, GString *declarator)
{
    int tag = dwarf_tag(type);
    Dwarf_Die other;
    g_string_prepend(declarator, tag == DW_TAG_reference_type          ? "&"
                                 : tag == DW_TAG_rvalue_reference_type ? "&&"
                                                                       : "*");
    if (die_follow(type, DW_AT_containing_type, &other))
        g_string_prepend(g_string_prepend(declarator, "::"),
                         debug_index_name(speller->index, &other));
    if (die_follow(type, DW_AT_type, &other) &&
        (dwarf_tag(&other) == DW_TAG_array_type || dwarf_tag(&other) == DW_TAG_subroutine_type))
        g_string_append_c(g_string_prepend_c(declarator, '('), ')');
    spell(speller, type, declarator);
}

static void spell_qualified(struct speller *speller, Dwarf_Die *type, const char *qualifier,
                            GString *declarator)
{
    Dwarf_Die under = *type;
    die_peel(&under, 0);
    if (dwarf_tag(&under) == DW_TAG_pointer_type) {
        prepend_word(declarator, qualifier);
        spell(speller, type, declarator);
        return;
    }
    spell(speller, type, declarator);
    /* GCC qualifies both an array and its elements. */
    if (dwarf_tag(&under) != DW_TAG_array_type || !strstr(declarator->str, qualifier))
        prepend_word(declarator, qualifier);
}

static void spell(struct speller *speller, Dwarf_Die *user, GString *declarator)
{
    Dwarf_Die type;
    if (++speller->layers > MOST_LAYERS || !die_follow(user, DW_AT_type, &type)) {
        prepend_word(declarator, "void");
        return;
    }
    switch (dwarf_tag(&type)) {
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
    case DW_TAG_ptr_to_member_type:
        spell_pointer(speller, &type, declarator);
        break;
    case DW_TAG_const_type:
        spell_qualified(speller, &type, "const", declarator);
        break;
    case DW_TAG_volatile_type:
        spell_qualified(speller, &type, "volatile", declarator);
        break;
    case DW_TAG_restrict_type:
        spell_qualified(speller, &type, "restrict", declarator);
        break;
    case DW_TAG_atomic_type:
        spell_qualified(speller, &type, "_Atomic", declarator);
        break;
    case DW_TAG_array_type:
        append_bounds(&type, declarator);
        spell(speller, &type, declarator);
        break;
    case DW_TAG_subroutine_type:
        append_parameters(speller, &type, declarator);
        spell(speller, &type, declarator);
        break;
    default: {
        g_autofree char *name = spell_name(speller, &type);
        prepend_word(declarator, name);
    }
    }
}

char *debug_spell(struct debug_index *index, Dwarf_Die *user, const char *name, bool is_cxx)
{
    struct speller speller = {index, is_cxx, 0};
    GString *declarator = g_string_new(name);
    spell(&speller, user, declarator);
    return g_string_free(declarator, FALSE);
}
