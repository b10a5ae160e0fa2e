#include "read/debug_record.h"

#include "common/text.h"
#include "read/debug_bases.h"
#include "read/debug_spelling.h"
#include "read/debug_types.h"
#include <string.h>

static const char *unit_text(Dwarf_Die *die, unsigned attribute)
{
    Dwarf_Die unit;
    Dwarf_Attribute found;
    return dwarf_diecu(die, &unit, nullptr, nullptr)
               ? dwarf_formstring(dwarf_attr_integrate(&unit, attribute, &found))
               : nullptr;
}

const char *debug_reader_path(struct debug_reader *reader, Dwarf_Die *die)
{
    const char *file = die_file(die);
    const char *path = g_hash_table_lookup(reader->paths, file);
    if (path || !file || text_matches(file, "*<built-in>"))
        return path;
    path = path_resolve(file, unit_text(die, DW_AT_comp_dir));
    g_hash_table_insert(reader->paths, (void *)(guintptr)file, (void *)(guintptr)path);
    return path;
}

const char *debug_reader_name(struct debug_reader *reader, Dwarf_Die *definition)
{
    const char *name = debug_index_name(&reader->index, definition);
    if (debug_index_alias(&reader->index, definition))
        return name;
    return SCRATCH_PRINTF(reader->index.scratch, "%s %s", die_keyword(definition),
                          *name ? name : "(unnamed)");
}

/* "GNU C17 12.2.0 -O2" is "gcc 12.2.0", and "Debian clang version 14.0.6" is "clang 14.0.6". */
static const char *compiler_of(struct debug_reader *reader, Dwarf_Die *die)
{
    const char *producer = unit_text(die, DW_AT_producer);
    /* A type unit has none, so the first unit with code speaks for it. */
    Dwarf_Die root;
    for (Dwarf_CU *unit = nullptr;
         !producer && dwarf_get_units(reader->object->dwarf, unit, &unit, nullptr, nullptr, &root,
                                      nullptr) == 0;)
        producer = unit_text(&root, DW_AT_producer);
    if (!producer)
        return "an unnamed compiler";
    const char *version = strstr(producer, "clang version ");
    const char *family = version ? "clang" : "gcc";
    if (version)
        version += strlen("clang version");
    else if (g_str_has_prefix(producer, "GNU C"))
        version = strchr(producer + strlen("GNU C"), ' ');
    if (!version)
        return text_keep_printable(reader->scratch, producer);
    return SCRATCH_PRINTF(reader->scratch, "%s%.*s", family,
                          (int)strspn(version + 1, "0123456789.") + 1, version);
}

static const char *spelling_of(struct debug_reader *reader, Dwarf_Die *definition, bool is_cxx)
{
    g_autoptr(GString) name = g_string_new(debug_index_name(&reader->index, definition));
    if (!name->len || g_hash_table_contains(reader->index.locals, definition->addr))
        return nullptr;
    g_string_replace(name, "(anonymous namespace)::", "", 0);
    g_string_replace(name, "{anonymous}::", "", 0);
    const char *keyword =
        debug_index_alias(&reader->index, definition) ? "" : die_keyword(definition);
    return SCRATCH_PRINTF(reader->scratch, "%s %s%s", keyword, is_cxx ? "::" : "", name->str);
}

static uint64_t bit_offset_of(const struct debug_reader *reader, Dwarf_Die *member)
{
    if (dwarf_hasattr(member, DW_AT_data_bit_offset))
        return die_number(member, DW_AT_data_bit_offset);
    Dwarf_Attribute found;
    Dwarf_Op *steps;
    size_t count;
    /* libdw presents a plain number as this one step too. */
    uint64_t offset = dwarf_attr(member, DW_AT_data_member_location, &found) &&
                              dwarf_getlocation(&found, &steps, &count) == 0 && count == 1
                          ? 8 * steps->number
                          : 0;
    if (!dwarf_hasattr(member, DW_AT_bit_offset))
        return offset;
    /* The older form counts from the most significant bit of a unit. */
    uint64_t from_top = die_number(member, DW_AT_bit_offset);
    if (reader->object->is_big_endian)
        return offset + from_top;
    return offset + 8 * die_number(member, DW_AT_byte_size) - from_top -
           die_number(member, DW_AT_bit_size);
}

static void find_nested(struct debug_reader *reader, struct debug_record *outer, Dwarf_Die *die,
                        struct member *member)
{
    Dwarf_Die type;
    if (!die_follow(die, DW_AT_type, &type))
        return;
    die_peel(&type, PEEL_TYPEDEFS | PEEL_ARRAYS);
    if (!die_keyword(&type) || !debug_index_complete(&reader->index, &type))
        return;
    bool is_inner = g_hash_table_contains(reader->index.member_types, type.addr) &&
                    !debug_index_alias(&reader->index, &type);
    /* In `struct { ... } a, b;` the type is shown once. */
    bool is_new = !g_hash_table_contains(reader->records, type.addr);
    if (!*member->name)
        member->declaration = SCRATCH_PRINTF(reader->scratch, "(anonymous %s)", die_keyword(&type));
    g_autofree char *name =
        is_inner ? g_strdup_printf("%s.%s", outer->record.name, member_label(member)) : nullptr;
    struct debug_record *nested = debug_record_read(reader, &type, name);
    member->nested = nested ? &nested->record : nullptr;
    if (nested && is_inner && is_new) {
        member->inner = member->nested;
        member->inner->is_inner = true;
    }
}

static void read_member(struct debug_reader *reader, struct debug_record *outer, Dwarf_Die *die,
                        size_t index)
{
    struct member *member = &outer->record.members[index];
    snug_member *declared = &outer->members[index].declared;
    member->name = text_keep_printable(reader->scratch, die_name(die));
    member->is_bit_field = dwarf_hasattr(die, DW_AT_bit_size);
    g_autofree char *spelled = debug_spell(&reader->index, die, die_name(die), outer->is_cxx);
    member->declaration = text_keep_printable(reader->scratch, spelled);
    if (dwarf_tag(die) == DW_TAG_inheritance) {
        member->role = die_number(die, DW_AT_virtuality) ? ROLE_VIRTUAL_BASE : ROLE_BASE;
        member->name = member->declaration;
        member->declaration =
            SCRATCH_PRINTF(reader->scratch, "%sbase %s",
                           member->role == ROLE_BASE ? "" : "virtual ", member->name);
    } else if (dwarf_hasattr(die, DW_AT_artificial) && g_str_has_prefix(member->name, "_vptr")) {
        member->role = ROLE_VTABLE_POINTER;
        member->name = member->declaration = "vtable pointer";
    }
    find_nested(reader, outer, die, member);

    *declared = (snug_member){
        .name = member->name,
        .type = debug_type_of(reader, outer, die),
        .align = die_number(die, DW_AT_alignment),
        .width = (uint32_t)die_number(die, DW_AT_bit_size),
    };
    snug_layout layout = {};
    outer->is_incomplete |=
        !snug_layout_of(reader->rules, declared->type, &layout, nullptr, nullptr);
    /* GCC can misstate the offset of a union's bit-field. */
    member->place = (snug_place){outer->record.is_union ? 0 : bit_offset_of(reader, die),
                                 member->is_bit_field ? declared->width : 8 * layout.size, 1};
    if (member->is_bit_field)
        member->declaration =
            SCRATCH_PRINTF(reader->scratch, "%s : %u", member->declaration, declared->width);
}

static bool takes_room(Dwarf_Die *child)
{
    return dwarf_tag(child) == DW_TAG_inheritance ||
           (dwarf_tag(child) == DW_TAG_member && !dwarf_hasattr(child, DW_AT_declaration));
}

static void read_members(struct debug_reader *reader, struct debug_record *read,
                         Dwarf_Die *definition)
{
    struct record *record = &read->record;
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die));
    Dwarf_Die child;
    FOR_EACH_CHILD(child, definition)
    {
        if (takes_room(&child)) {
            bool is_field = dwarf_tag(&child) == DW_TAG_member &&
                            !(dwarf_hasattr(&child, DW_AT_artificial) &&
                              g_str_has_prefix(die_name(&child), "_vptr"));
            uint64_t access = die_number(&child, DW_AT_accessibility);
            bool is_public =
                access ? access == DW_ACCESS_public : dwarf_tag(definition) != DW_TAG_class_type;
            read->is_plain &= is_field && is_public;
            g_array_insert_val(parts, is_field ? parts->len : (guint)record->base_count++, child);
        } else if (dwarf_tag(&child) == DW_TAG_subprogram) {
            bool constructs = die_is_constructor(&child, definition);
            bool is_written =
                !die_number(&child, DW_AT_defaulted) && !dwarf_hasattr(&child, DW_AT_deleted);
            record->has_constructors |= constructs && !dwarf_hasattr(&child, DW_AT_deleted);
            read->is_plain &= !is_written || !(constructs || *die_name(&child) == '~');
        }
    }
    record->member_count = parts->len;
    record->members = SCRATCH_NEW(reader->scratch, struct member, parts->len);
    read->members = SCRATCH_NEW(reader->scratch, struct debug_member, parts->len);
    for (guint i = 0; i < parts->len; i++)
        read_member(reader, read, &g_array_index(parts, Dwarf_Die, i), i);
}

static bool is_cxx(Dwarf_Die *die)
{
    Dwarf_Die unit;
    int language = dwarf_srclang(dwarf_diecu(die, &unit, nullptr, nullptr));
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

struct debug_record *debug_record_read(struct debug_reader *reader, Dwarf_Die *definition,
                                       const char *name)
{
    /* One that is still being read would contain itself. */
    struct debug_record *read = nullptr;
    if (g_hash_table_lookup_extended(reader->records, definition->addr, nullptr, (void **)&read) ||
        reader->depth > SNUG_LAYOUT_MAX_DEPTH)
        return read;
    g_hash_table_insert(reader->records, definition->addr, nullptr);

    Dwarf_Half version = 0;
    dwarf_cu_info(definition->cu, &version, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
    Dwarf_Die *alias = debug_index_alias(&reader->index, definition);
    uint64_t size = MIN(die_number(definition, DW_AT_byte_size), SNUG_LAYOUT_MAX_SIZE);
    read = SCRATCH_NEW(reader->scratch, struct debug_record, 1);
    *read = (struct debug_record){
        .record = *reader->model,
        .rules = reader->rules,
        .as_member = {.kind = SNUG_TYPE_OPAQUE, .size = size, .align = 1},
        .stated_align = die_number(definition, DW_AT_alignment),
        .typedef_align = alias ? die_number(alias, DW_AT_alignment) : 0,
        .column = (unsigned)die_number(definition, DW_AT_decl_column),
        .is_cxx = is_cxx(definition),
        .is_ms_struct = reader->is_ms_struct,
        .has_alignments = version >= 5,
        .is_plain = true,
    };
    if (!name && !read->typedef_align)
        read->spelling = spelling_of(reader, definition, read->is_cxx);

    struct record *record = &read->record;
    const char *path = debug_reader_path(reader, definition);
    record->name =
        text_keep_printable(reader->scratch, name ? name : debug_reader_name(reader, definition));
    record->path = path ? path : "";
    record->file =
        text_keep_printable(reader->scratch, selection_show(reader->selection, record->path));
    record->line = (unsigned)die_number(definition, DW_AT_decl_line);
    record->compiler = record->compiler ? record->compiler : compiler_of(reader, definition);
    record->is_union = dwarf_tag(definition) == DW_TAG_union_type;
    record->is_local = g_hash_table_contains(reader->index.locals, definition->addr);
    record->layout.size = size;

    reader->depth++;
    read_members(reader, read, definition);
    reader->depth--;
    debug_bases_settle(read, reader->scratch);
    g_hash_table_insert(reader->records, definition->addr, read);
    return read;
}
