#include "read/model.h"

#include "read/cursor.h"
#include "read/pragmas.h"
#include <string.h>

/* For each offset, libclang visits every member of a record and of the records inside it. So that
 * checking stays linear, a record gets this many visits, and a very large one only has a sample of
 * its offsets checked. A misplaced member would also shift those after it. */
enum { VISITS_PER_RECORD = 1000000 };

static const snug_type *describe_type(struct model *model, CXType type);

void model_init(struct model *model, const struct toolchain *toolchain, struct constants *constants,
                const struct directives *directives)
{
    *model = (struct model){.toolchain = toolchain,
                            .constants = constants,
                            .directives = directives,
                            .scratch = scratch_new(),
                            .records = g_hash_table_new(NULL, NULL),
                            .aligned_enums = g_ptr_array_new()};
}

void model_clear(struct model *model)
{
    g_ptr_array_unref(model->scratch);
    g_hash_table_unref(model->records);
    g_ptr_array_unref(model->aligned_enums);
}

static snug_type *keep(struct model *model, snug_type type)
{
    return scratch_keep(model->scratch, g_memdup2(&type, sizeof type));
}

static snug_type opaque(CXType type)
{
    return (snug_type){.kind = SNUG_TYPE_OPAQUE,
                       .size = (uint64_t)MAX(clang_Type_getSizeOf(type), 0),
                       .align = (uint64_t)MAX(clang_Type_getAlignOf(type), 1)};
}

static snug_type *realigned(struct model *model, const snug_type *element, CXType as)
{
    return keep(
        model,
        (snug_type){.kind = SNUG_TYPE_TYPEDEF, .element = element, .align = opaque(as).align});
}

static const snug_type *wrap(struct model *model, snug_type_kind kind, CXType element,
                             long long count)
{
    return keep(model, (snug_type){.kind = kind,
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
    const snug_scalar *sizes = model->toolchain->as_clang.scalars;
    long long size = clang_Type_getSizeOf(type);
    if (type.kind == CXType_Pointer && size == sizes[SNUG_TYPE_POINTER].size)
        return &scalars[SNUG_TYPE_POINTER];
    if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128)
        for (size_t kind = SNUG_TYPE_CHAR; kind <= SNUG_TYPE_INT128; kind++)
            if (size == sizes[kind].size && clang_Type_getAlignOf(type) == sizes[kind].align)
                return &scalars[kind];
    return keep(model, opaque(type));
}

static const snug_type *describe_enum(struct model *model, CXType type)
{
    CXCursor declaration = clang_getTypeDeclaration(type);
    const snug_type *integer = describe_type(model, clang_getEnumDeclIntegerType(declaration));
    if (!attributes_include_aligned(declaration))
        return integer;
    snug_type *aligned = realigned(model, integer, type);
    g_ptr_array_add(model->aligned_enums, aligned);
    return aligned;
}

static const snug_type *describe_nested(struct model *model, CXType type)
{
    const struct description *record = model_describe(model, cursor_of_record(type));
    model->doubts += record->is_in_doubt;
    model->repacked += record->holds_repacked;
    return &record->type;
}

/* Typedefs are peeled one at a time, because the canonical type has lost their alignments. */
static const snug_type *describe_typedef(struct model *model, CXType type)
{
    CXCursor alias = clang_getTypeDeclaration(type);
    model->doubts += directives_may_mislead(model->directives, alias);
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
        return describe_nested(model, type);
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
            if (model->toolchain->foreign_bit_fields)
                attributes.unsupported = "Microsoft bit-fields under GNU rules";
        }
        if (!record->traits.unsupported)
            record->traits.unsupported = attributes.unsupported;
        is_simple &= !members[i].bit_field && !clang_Cursor_hasAttrs(field);
    }
    return is_simple;
}

/* A record's figures under one target, in a form that memcmp can compare. */
static const uint64_t *figures_of(const struct model *model, const snug_target *target,
                                  const snug_type *type)
{
    snug_layout layout;
    g_autofree snug_place *places = g_new(snug_place, type->member_count);
    uint64_t *figures = SCRATCH_NEW(model->scratch, uint64_t, 2 + type->member_count);
    if (snug_layout_of(target, type, &layout, places, NULL)) {
        figures[0] = layout.size;
        figures[1] = layout.align;
        for (size_t i = 0; i < type->member_count; i++)
            figures[2 + i] = places[i].bit_offset;
    }
    return figures;
}

static bool agrees_with_clang(const struct model *model, const struct description *record,
                              bool in_offsets)
{
    snug_type whole = opaque(clang_getCursorType(record->definition));
    const uint64_t *figures = figures_of(model, &model->toolchain->as_clang, &record->type);
    if (figures[0] != whole.size || figures[1] != whole.align)
        return false;
    size_t affordable = in_offsets ? VISITS_PER_RECORD / (record->visits + 1) : 0;
    size_t count = affordable ? record->field_count : 0;
    for (size_t back = 0; back < count; back += 1 + count / affordable) {
        size_t i = count - 1 - back;
        if (figures[2 + i] != (uint64_t)clang_Cursor_getOffsetOfField(record->fields[i]))
            return false;
    }
    return true;
}

/* Takes the largest value that gives libclang's figures, unless a smaller one does too and the
 * usual compiler would tell them apart. */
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
    record->type.pack = record->least_pack;
    const uint64_t *least = figures_of(model, &model->toolchain->usual, &record->type);
    record->type.pack = largest;
    const uint64_t *most = figures_of(model, &model->toolchain->usual, &record->type);
    if (!largest || memcmp(least, most, (2 + record->field_count) * sizeof *most) == 0)
        return largest;

    record->type.pack = pragmas_ask(model->constants->packs, record->definition);
    record->least_pack = record->type.pack;
    return record->type.pack && agrees_with_clang(model, record, true);
}

static const char *describe_record(struct model *model, struct description *record)
{
    struct attributes attributes = attributes_of(record->definition, model->constants);
    record->type = (snug_type){
        .kind = record->definition.kind == CXCursor_UnionDecl ? SNUG_TYPE_UNION : SNUG_TYPE_STRUCT,
        .align = attributes.align,
        .packed = attributes.packed,
    };
    size_t doubts = model->doubts;
    bool is_simple = describe_members(model, record);
    record->is_in_doubt = model->doubts != doubts || attributes.unsupported;
    if (attributes.unsupported || record->traits.unsupported)
        return record->traits.unsupported ? record->traits.unsupported : attributes.unsupported;
    if (record->is_in_doubt)
        return "the type of one of its members";
    if (attributes.under_pragma ? infer_pack(model, record)
                                : agrees_with_clang(model, record, !is_simple))
        return NULL;

    snug_layout layout;
    snug_layout_error error;
    /* clang allows larger types than other compilers do, so that error is left to be reported. */
    if (!snug_layout_of(&model->toolchain->as_clang, &record->type, &layout, NULL, &error))
        return error.fault == SNUG_LAYOUT_TOO_LARGE
                   ? NULL
                   : SCRATCH_PRINTF(model->scratch, "this (%s)", error.message);
    if (model->toolchain->is_cxx && layout.padding_bits == 8 * layout.size)
        return "an empty class";
    record->is_in_doubt = true;
    return attributes.under_pragma ? "a #pragma pack whose value it cannot tell"
                                   : "a rule that clang applies here";
}

/* Returns why what #pragma pack does to the record under GCC is unknown, or NULL. */
static const char *find_closing_pack(struct model *model, struct description *record)
{
    if (model->directives->hides_macro)
        return "a macro inside a #pragma pack that another macro builds";
    bool is_misled = directives_may_mislead(model->directives, record->definition);
    for (size_t i = 0; i < record->field_count; i++)
        is_misled |= directives_may_mislead(model->directives, record->fields[i]);
    if (is_misled)
        return "the size of a type with a #pragma pack inside its braces";
    if (!directives_may_repack(model->directives, record->definition))
        return NULL;
    record->is_repacked = true;
    return pragmas_ask_exactly(model->constants->packs, record->definition, &record->closing_pack)
               ? NULL
               : "a #pragma pack that may be inside its braces";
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
    size_t repacked = model->repacked;
    const char *unknown_pack = find_closing_pack(model, record);
    if (!record->traits.unsupported)
        record->traits.unsupported = unknown_pack;
    record->traits.unsupported = describe_record(model, record);
    record->holds_repacked = record->is_repacked || model->repacked != repacked;
    if (record->traits.unsupported) {
        record->is_in_doubt |= unknown_pack || record->holds_repacked;
        /* The members stay, for their names and types. */
        snug_type whole = opaque(clang_getCursorType(definition));
        whole.members = record->type.members;
        record->type = whole;
    }
    return record;
}

/* GCC does not pack a member of a class that is not plain old data, unless that class is packed. */
static void spare_classes_from_packing(struct model *model, struct description *record)
{
    snug_member *members = scratch_keep(
        model->scratch, g_memdup2(record->type.members, record->field_count * sizeof *members));
    for (size_t i = 0; i < record->field_count; i++) {
        CXType type = clang_getCanonicalType(clang_getCursorType(record->fields[i]));
        while (clang_getArrayElementType(type).kind != CXType_Invalid)
            type = clang_getArrayElementType(type);
        members[i].packed |= type.kind != CXType_Record || clang_isPODType(type) ||
                             attributes_of(cursor_of_record(type), model->constants).packed;
    }
    record->type.members = members;
    record->type.packed = false;
}

void model_adopt_usual_compiler(struct model *model, uint32_t default_pack)
{
    const struct toolchain *toolchain = model->toolchain;
    if (toolchain->usual.rules != SNUG_RULES_GCC)
        return;
    /* In C, GCC ignores `aligned` on an enum. */
    for (guint i = 0; !toolchain->is_cxx && i < model->aligned_enums->len; i++)
        ((snug_type *)model->aligned_enums->pdata[i])->align = 0;

    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, model->records);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        struct description *record = value;
        if (toolchain->is_cxx && record->type.packed)
            spare_classes_from_packing(model, record);
        record->type.packed |= toolchain->packs_everything;
        if (record->is_repacked)
            record->least_pack = record->type.pack = record->closing_pack;
        if (!record->type.pack)
            record->least_pack = record->type.pack = default_pack;
    }
}
