#include "read/figures.h"

#include "read/cursor.h"
#include <snug/align.h>
#include <string.h>

static bool takes_no_room(CXCursor field, const struct member *member)
{
    CXCursor type = cursor_of_record(clang_getCursorType(field));
    if (!cursor_is_record(type) || !strstr(member->declaration, "no_unique_address]]"))
        return false;
    g_autoptr(GArray) fields = cursor_fields(type);
    return fields->len == 0 && !class_traits_of(type).hides_head;
}

void figures_from_clang(const snug_target *target, const struct description *description,
                        struct record *record)
{
    record->layout =
        (snug_layout){.size = description->type.size, .align = description->type.align};
    for (size_t i = 0; i < record->member_count; i++) {
        const snug_member *member = &description->type.members[i];
        CXType type = clang_getCursorType(description->fields[i]);
        snug_layout layout = {.size = (uint64_t)MAX(clang_Type_getSizeOf(type), 0), .align = 1};
        snug_layout_of(target, member->type, &layout, NULL, NULL);
        if (takes_no_room(description->fields[i], &record->members[i]))
            layout.size = 0;
        record->members[i].place =
            (snug_place){(uint64_t)clang_Cursor_getOffsetOfField(description->fields[i]),
                         member->bit_field ? member->width : 8 * layout.size, layout.align};
    }

    g_autoptr(GArray) spans = record_spans(record);
    for (guint i = 0; i < spans->len; i++) {
        const struct span *span = SPAN_AT(spans, i);
        if (span->kind != SPAN_HOLE && span->kind != SPAN_TAIL)
            continue;
        uint64_t first = SNUG_ALIGN_UP(8, span->start) / 8;
        uint64_t bytes = MAX((span->start + span->bits) / 8, first) - first;
        record->layout.padding += bytes;
        record->layout.tail_padding = span->kind == SPAN_TAIL ? bytes : 0;
        record->layout.padding_bits += span->bits;
    }
}

bool figures_from_engine(const snug_target *target, const struct description *description,
                         struct record *record, snug_layout_error *error)
{
    g_autofree snug_place *places = g_new(snug_place, record->member_count);
    if (!snug_layout_of(target, &description->type, &record->layout, places, error))
        return false;
    for (size_t i = 0; i < record->member_count; i++)
        record->members[i].place = places[i];
    return true;
}
