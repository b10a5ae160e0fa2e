#include "read/die.h"

#include <snug/layout.h>

uint64_t die_number(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word value;
    return dwarf_formudata(dwarf_attr_integrate(die, attribute, &found), &value) == 0 ? value : 0;
}

bool die_follow(Dwarf_Die *die, unsigned attribute, Dwarf_Die *result)
{
    Dwarf_Attribute found;
    if (!dwarf_formref_die(dwarf_attr(die, attribute, &found), result))
        return false;
    /* With -fdebug-types-section, a stub stands for the type. */
    if (dwarf_attr(result, DW_AT_signature, &found))
        dwarf_formref_die(&found, result);
    return true;
}

void die_peel(Dwarf_Die *type, unsigned layers)
{
    for (int depth = 0; depth < SNUG_LAYOUT_MAX_DEPTH; depth++) {
        int tag = dwarf_tag(type);
        bool is_layer = tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
                        tag == DW_TAG_atomic_type ||
                        (tag == DW_TAG_typedef && layers & PEEL_TYPEDEFS) ||
                        (tag == DW_TAG_array_type && layers & PEEL_ARRAYS);
        if (!is_layer || !die_follow(type, DW_AT_type, type))
            return;
    }
}

const char *die_name(Dwarf_Die *die)
{
    const char *name = dwarf_diename(die);
    return name ? name : "";
}

/* dwarf_decl_file refuses file 0, which in DWARF 5 is the main one. */
const char *die_file(Dwarf_Die *die)
{
    Dwarf_Attribute found;
    Dwarf_Word index;
    Dwarf_Die unit;
    Dwarf_Files *files;
    if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &found), &index) != 0 ||
        !dwarf_cu_die(found.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) ||
        dwarf_getsrcfiles(&unit, &files, nullptr) != 0)
        return nullptr;
    return dwarf_filesrc(files, (size_t)index, nullptr, nullptr);
}

const char *die_keyword(Dwarf_Die *die)
{
    switch (dwarf_tag(die)) {
    case DW_TAG_structure_type:
        return "struct";
    case DW_TAG_union_type:
        return "union";
    case DW_TAG_class_type:
        return "class";
    default:
        return nullptr;
    }
}

bool die_count(Dwarf_Die *subrange, uint64_t *count)
{
    Dwarf_Attribute found;
    Dwarf_Word value;
    *count = 0;
    if (dwarf_formudata(dwarf_attr(subrange, DW_AT_count, &found), &value) == 0)
        *count = value;
    else if (dwarf_formudata(dwarf_attr(subrange, DW_AT_upper_bound, &found), &value) != 0)
        return false;
    else {
        /* g++ gives a zero-length array the bound -1, as wide as an address. */
        uint8_t bytes = 0;
        Dwarf_Die unit;
        dwarf_diecu(subrange, &unit, &bytes, nullptr);
        *count = bytes && bytes < 8 && value == (UINT64_C(1) << 8 * bytes) - 1 ? 0 : value + 1;
    }
    return true;
}
