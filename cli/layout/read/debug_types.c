#include "read/debug_types.h"

static const snug_type *array_of(struct debug_reader *reader, const snug_type *element,
                                 uint64_t count)
{
    return type_keep(reader->scratch,
                     (snug_type){.kind = SNUG_TYPE_ARRAY, .element = element, .count = count});
}

static const snug_type *odd_type(struct debug_reader *reader, struct debug_record *outer,
                                 uint64_t size, uint64_t most_align)
{
    outer->has_odd_types = true;
    uint64_t align = size ? MIN(size & -size, most_align) : 1;
    return type_keep(reader->scratch,
                     (snug_type){.kind = SNUG_TYPE_OPAQUE, .size = size, .align = align});
}

/* The first scalar of that size from `first` to `last`. */
static const snug_type *scalar(struct debug_reader *reader, struct debug_record *outer,
                               uint64_t size, snug_type_kind first, snug_type_kind last)
{
    for (snug_type_kind kind = first; kind <= last; kind++)
        if (size && reader->rules->scalars[kind].size == size)
            return type_keep(reader->scratch, (snug_type){.kind = kind});
    return odd_type(reader, outer, size, reader->rules->max_align);
}

static const snug_type *describe_number(struct debug_reader *reader, struct debug_record *outer,
                                        Dwarf_Die *type)
{
    uint64_t size = die_number(type, DW_AT_byte_size);
    switch (die_number(type, DW_AT_encoding)) {
    case DW_ATE_float:
        return scalar(reader, outer, size, SNUG_TYPE_FLOAT, SNUG_TYPE_LONG_DOUBLE);
    case DW_ATE_complex_float:
        return array_of(reader,
                        scalar(reader, outer, size / 2, SNUG_TYPE_FLOAT, SNUG_TYPE_LONG_DOUBLE), 2);
    case DW_ATE_decimal_float:
    case DW_ATE_lo_user: /* GCC's complex integers */
        return odd_type(reader, outer, size, reader->rules->max_align);
    default:
        return scalar(reader, outer, size, SNUG_TYPE_CHAR, SNUG_TYPE_INT128);
    }
}

static const snug_type *describe_array(struct debug_reader *reader, struct debug_record *outer,
                                       Dwarf_Die *array)
{
    const snug_type *type = debug_type_of(reader, outer, array);
    Dwarf_Die child;
    FOR_EACH_CHILD(child, array)
    {
        uint64_t count;
        die_count(&child, &count);
        type = array_of(reader, type, count);
    }
    snug_layout layout;
    if (!dwarf_hasattr(array, DW_AT_GNU_vector) ||
        !snug_layout_of(reader->rules, type, &layout, nullptr, nullptr))
        return type;
    return odd_type(reader, outer, MAX(layout.size, die_number(array, DW_AT_byte_size)),
                    SNUG_LAYOUT_MAX_ALIGN);
}

static const snug_type *describe(struct debug_reader *reader, struct debug_record *outer,
                                 Dwarf_Die *type)
{
    uint64_t size = die_number(type, DW_AT_byte_size);
    const snug_type *pointer = nullptr;
    Dwarf_Die target;
    switch (dwarf_tag(type)) {
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type:
        return describe_number(reader, outer, type);
    case DW_TAG_array_type:
        return describe_array(reader, outer, type);
    case DW_TAG_atomic_type:
        outer->has_odd_types = true;
        return type_keep(
            reader->scratch,
            (snug_type){.kind = SNUG_TYPE_ATOMIC, .element = debug_type_of(reader, outer, type)});
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
    case DW_TAG_unspecified_type: /* nullptr_t */
        return size ? scalar(reader, outer, size, SNUG_TYPE_POINTER, SNUG_TYPE_POINTER)
                    : type_keep(reader->scratch, (snug_type){.kind = SNUG_TYPE_POINTER});
    case DW_TAG_ptr_to_member_type:
        /* A pointer to a member function also holds an adjustment for `this`. */
        pointer = type_keep(reader->scratch, (snug_type){.kind = SNUG_TYPE_POINTER});
        if (!die_follow(type, DW_AT_type, &target))
            return pointer;
        die_peel(&target, PEEL_TYPEDEFS);
        return dwarf_tag(&target) == DW_TAG_subroutine_type ? array_of(reader, pointer, 2)
                                                            : pointer;
    default:
        break;
    }
    if (!die_keyword(type))
        return debug_type_of(reader, outer, type);
    struct debug_record *nested = debug_index_complete(&reader->index, type)
                                      ? debug_record_read(reader, type, nullptr)
                                      : nullptr;
    outer->has_odd_types |= nested && nested->has_odd_types;
    return nested ? &nested->as_member : nullptr;
}

const snug_type *debug_type_of(struct debug_reader *reader, struct debug_record *outer,
                               Dwarf_Die *user)
{
    Dwarf_Die type;
    if (reader->depth > 2 * SNUG_LAYOUT_MAX_DEPTH || !die_follow(user, DW_AT_type, &type))
        return nullptr;
    reader->depth++;
    const snug_type *described = describe(reader, outer, &type);
    reader->depth--;
    uint64_t align = die_keyword(&type) ? 0 : die_number(&type, DW_AT_alignment);
    if (!align)
        return described;
    return type_keep(reader->scratch,
                     (snug_type){.kind = SNUG_TYPE_TYPEDEF, .element = described, .align = align});
}
