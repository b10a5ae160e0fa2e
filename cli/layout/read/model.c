#include "read/model.h"

#include "common/record.h"
#include "read/cursor.h"

/* For each offset, libclang visits every member of a record and of the records inside it. So that
 * checking stays linear, a record gets this many visits, and a very large one only has a sample of
 * its offsets checked. A misplaced member would also shift those after it. */
enum { VISITS_PER_RECORD = 1000000 };

static const snug_type *describe_type(struct model *model, CXType type);

void model_init(struct model *model, const struct toolchain *toolchain, struct constants *constants)
{
    *model = (struct model){.toolchain = toolchain,
                            .rules = &toolchain->libclang.traits.rules,
                            .constants = constants,
                            .scratch = scratch_new(),
                            .records = g_hash_table_new(nullptr, nullptr)};
}

void model_clear(struct model *model)
{
    g_ptr_array_unref(model->scratch);
    g_hash_table_unref(model->records);
}

static snug_type opaque(CXType type)
{
    return (snug_type){.kind = SNUG_TYPE_OPAQUE,
                       .size = (uint64_t)MAX(clang_Type_getSizeOf(type), 0),
                       .align = (uint64_t)MAX(clang_Type_getAlignOf(type), 1)};
}

static const snug_type *realigned(struct model *model, const snug_type *element, CXType as)
{
    return type_keep(
        model->scratch,
        (snug_type){.kind = SNUG_TYPE_TYPEDEF, .element = element, .align = opaque(as).align});
}

static const snug_type *wrap(struct model *model, snug_type_kind kind, CXType element,
                             long long count)
{
    return type_keep(model->scratch, (snug_type){.kind = kind,
                                                 .element = describe_type(model, element),
                                                 .count = (uint64_t)count});
}

static const snug_type *describe_scalar(struct model *model, CXType type)
{
#define SCALAR(KIND) [SNUG_TYPE_##KIND] = {.kind = SNUG_TYPE_##KIND }
    static const snug_type scalars[] = {SCALAR(BOOL),        SCALAR(CHAR),   SCALAR(SHORT),
                                        SCALAR(INT),         SCALAR(LONG),   SCALAR(LONG_LONG),
                                        SCALAR(INT128),      SCALAR(FLOAT),  SCALAR(DOUBLE),
                                        SCALAR(LONG_DOUBLE), SCALAR(POINTER)};
    switch (type.kind) {
    case CXType_Bool:
        return &scalars[SNUG_TYPE_BOOL];
    case CXType_Float:
        return &scalars[SNUG_TYPE_FLOAT];
    case CXType_Double:
        return &scalars[SNUG_TYPE_DOUBLE];
    case CXType_LongDouble:
        return &scalars[SNUG_TYPE_LONG_DOUBLE];
    case CXType_LValueReference:
    case CXType_RValueReference:
        return &scalars[SNUG_TYPE_POINTER];
    default:
        break;
    }
    /* Integers of one size and alignment are laid out alike. A pointer such as __ptr32 has a size
     * of its own. */
    const snug_scalar *sizes = model->rules->scalars;
    long long size = clang_Type_getSizeOf(type);
    if (type.kind == CXType_Pointer && size == sizes[SNUG_TYPE_POINTER].size)
        return &scalars[SNUG_TYPE_POINTER];
    if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128)
        for (size_t kind = SNUG_TYPE_CHAR; kind <= SNUG_TYPE_INT128; kind++)
            if (size == sizes[kind].size && clang_Type_getAlignOf(type) == sizes[kind].align)
                return &scalars[kind];
    return type_keep(model->scratch, opaque(type));
}

static const snug_type *describe_enum(struct model *model, CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type);
    const snug_type *integer = describe_type(model, clang_getEnumDeclIntegerType(declaration));
    return attributes_include_aligned(declaration) ? realigned(model, integer, type) : integer;
}

/* Typedefs are peeled one at a time, because the canonical type has lost their alignments. */
static const snug_type *describe_typedef(struct model *model, CXType type)
{
    CXCursor alias = clang_getTypeDeclaration(type);
    const snug_type *inner = describe_type(model, clang_getTypedefDeclUnderlyingType(alias));
    return attributes_include_aligned(alias) ? realigned(model, inner, type) : inner;
}

static const snug_type *describe_type(struct model *model, CXType type)
{
    switch (type.kind) {
    case CXType_Typedef:
        return describe_typedef(model, type);
    case CXType_Elaborated:
        return describe_type(model, clang_Type_getNamedType(type));
    case CXType_Record:
        if (!cursor_is_record(cursor_of_record(type)))
            return type_keep(model->scratch, opaque(type));
        return &model_describe(model, cursor_of_record(type))->type;
    case CXType_Enum:
        return describe_enum(model, type);
    case CXType_ConstantArray:
        return wrap(model, SNUG_TYPE_ARRAY, clang_getElementType(type), clang_getArraySize(type));
    case CXType_IncompleteArray:
        return wrap(model, SNUG_TYPE_FLEXIBLE, clang_getElementType(type), 0);
    case CXType_Complex:
        return wrap(model, SNUG_TYPE_ARRAY, clang_getElementType(type), 2);
    case CXType_Atomic:
        return wrap(model, SNUG_TYPE_ATOMIC, clang_Type_getValueType(type), 0);
    default:
        break;
    }
    CXType canonical = clang_getCanonicalType(type);
    if (canonical.kind == type.kind)
        return describe_scalar(model, canonical);
    /* typeof, decltype and the like. */
    const snug_type *inner = describe_type(model, canonical);
    return opaque(type).align == opaque(canonical).align ? inner : realigned(model, inner, type);
}

/* True if nothing about the record could move a member without changing its size or alignment. */
static bool describe_members(struct model *model, struct description *record)
{
    snug_member *members = SCRATCH_NEW(model->scratch, snug_member, record->field_count);
    record->type.members = members;
    record->type.member_count = record->field_count;
    bool is_simple = !clang_Cursor_hasAttrs(record->definition);
    for (size_t i = 0; i < record->field_count; i++) {
        CXCursor field = record->fields[i];
        struct attributes attributes = attributes_of(field, model->constants);
        members[i] = (snug_member){
            .name = scratch_keep(model->scratch, cursor_name(field)),
            .type = describe_type(model, clang_getCursorType(field)),
            .align = attributes.align,
            .bit_field = clang_Cursor_isBitField(field),
            .packed = attributes.packed,
        };
        CXCursor nested = cursor_of_record(clang_getCursorType(field));
        record->visits +=
            1 + (cursor_is_record(nested) ? model_describe(model, nested)->visits : 0);
        record->visits = MIN(record->visits, VISITS_PER_RECORD);
        if (members[i].bit_field) {
            members[i].width = (uint32_t)clang_getFieldDeclBitWidth(field);
            if (model->toolchain->libclang.traits.foreign_bit_fields)
                attributes.unsupported = "Microsoft bit-fields under GNU rules";
        }
        record->has_unread_align |= attributes.has_unread_align;
        if (!record->traits.unsupported)
            record->traits.unsupported = attributes.unsupported;
        is_simple &= !members[i].bit_field && !clang_Cursor_hasAttrs(field);
    }
    return is_simple;
}

static bool agrees_with_clang(const struct model *model, const struct description *record,
                              bool in_offsets)
{
    snug_type whole = opaque(clang_getCursorType(record->definition));
    snug_layout layout;
    g_autofree snug_place *places = g_new(snug_place, record->field_count);
    if (!snug_layout_of(model->rules, &record->type, &layout, places, nullptr) ||
        layout.size != whole.size || layout.align != whole.align)
        return false;
    size_t affordable = in_offsets ? VISITS_PER_RECORD / (record->visits + 1) : 0;
    size_t count = affordable ? record->field_count : 0;
    for (size_t back = 0; back < count; back += 1 + count / affordable) {
        size_t i = count - 1 - back;
        if (places[i].bit_offset != (uint64_t)clang_Cursor_getOffsetOfField(record->fields[i]))
            return false;
    }
    return true;
}

/* libclang hides the value, so this takes the largest that gives its figures. */
static bool infer_pack(const struct model *model, struct description *record)
{
    uint32_t largest = 0;
    for (uint32_t pack = 16; pack; pack /= 2) {
        record->type.pack = pack;
        if (agrees_with_clang(model, record, true)) {
            record->least_pack = pack;
            largest = MAX(largest, pack);
        }
    }
    record->type.pack = largest;
    return largest;
}

static const char *describe_record(struct model *model, struct description *record)
{
    struct attributes attributes = attributes_of(record->definition, model->constants);
    record->attributes = attributes;
    record->type = (snug_type){
        .kind = record->definition.kind == CXCursor_UnionDecl ? SNUG_TYPE_UNION : SNUG_TYPE_STRUCT,
        .align = attributes.align,
        .packed = attributes.packed,
    };
    bool is_simple = describe_members(model, record);
    if (attributes.unsupported || record->traits.unsupported)
        return record->traits.unsupported ? record->traits.unsupported : attributes.unsupported;
    if ((!attributes.under_pragma && agrees_with_clang(model, record, !is_simple)) ||
        infer_pack(model, record))
        return nullptr;

    snug_layout layout;
    snug_layout_error error;
    /* clang allows larger types than other compilers do, so that error is left to be reported. */
    if (!snug_layout_of(model->rules, &record->type, &layout, nullptr, &error))
        return error.fault == SNUG_LAYOUT_TOO_LARGE
                   ? nullptr
                   : SCRATCH_PRINTF(model->scratch, "this (%s)", error.message);
    if (model->toolchain->is_cxx && layout.padding_bits == 8 * layout.size)
        return "an empty class";
    return "a rule that clang applies here";
}

struct description *model_describe(struct model *model, CXCursor definition)
{
    struct description *record = g_hash_table_lookup(model->records, cursor_key(definition));
    if (record)
        return record;
    record = SCRATCH_NEW(model->scratch, struct description, 1);
    g_hash_table_insert(model->records, cursor_key(definition), record);

    GArray *fields = cursor_fields(definition);
    record->definition = definition;
    record->field_count = fields->len;
    record->fields = scratch_keep(model->scratch, g_array_free(fields, FALSE));
    if (model->toolchain->is_cxx)
        record->traits = class_traits_of(definition);
    record->traits.unsupported = describe_record(model, record);
    if (record->traits.unsupported) {
        /* The members stay, for their names and types. */
        snug_type whole = opaque(clang_getCursorType(definition));
        whole.members = record->type.members;
        record->type = whole;
    }
    return record;
}
