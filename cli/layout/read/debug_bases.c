#include "read/debug_bases.h"

/* The members as they are gathered, in two parallel arrays. */
struct parts {
    GArray *members;
    GArray *described;
};

static struct member *add_part(struct parts *parts, const struct debug_record *from, size_t index)
{
    const struct member *member = &from->record.members[index];
    for (guint i = 0; member->role == ROLE_VIRTUAL_BASE && i < parts->members->len; i++) {
        struct member *listed = &g_array_index(parts->members, struct member, i);
        if (listed->role == ROLE_VIRTUAL_BASE && listed->nested == member->nested)
            return listed;
    }
    g_array_append_vals(parts->members, member, 1);
    g_array_append_val(parts->described, from->members[index]);
    struct member *added = &g_array_index(parts->members, struct member, parts->members->len - 1);
    added->follows_fields = member->role == ROLE_VIRTUAL_BASE;
    return added;
}

/* A virtual base that lends its vtable pointer to a class stays at the start of that class. */
static void inherit_virtual_bases(struct debug_record *read, Scratch *scratch)
{
    struct record *record = &read->record;
    struct parts parts = {g_array_new(FALSE, FALSE, sizeof(struct member)),
                          g_array_new(FALSE, FALSE, sizeof(struct debug_member))};
    for (size_t i = 0; i < record->member_count; i++) {
        const struct member *member = &record->members[i];
        add_part(&parts, read, i);
        struct record *base = i < record->base_count ? member->nested : nullptr;
        for (size_t b = 0; base && b < base->base_count; b++) {
            const struct member *theirs = &base->members[b];
            if (theirs->role != ROLE_VIRTUAL_BASE)
                continue;
            struct member *own = add_part(&parts, debug_record_of(base), b);
            if (theirs->follows_fields || !own->follows_fields)
                continue;
            /* Inside another virtual base, its place would be known only after the fit. */
            record->hides_tail |= member->role == ROLE_VIRTUAL_BASE;
            own->follows_fields = false;
            own->place = (snug_place){member->place.bit_offset + theirs->place.bit_offset, 0, 1};
        }
    }
    record->base_count += parts.members->len - record->member_count;
    record->member_count = parts.members->len;
    record->members = scratch_keep(scratch, g_array_free(parts.members, FALSE));
    read->members = scratch_keep(scratch, g_array_free(parts.described, FALSE));
}

/* With no vtable pointer of its own or from a base, a class takes that of its first virtual base
 * that holds nothing else. */
static void choose_primary_base(struct debug_record *read)
{
    struct member *primary = nullptr;
    for (size_t i = read->record.base_count; i-- > 0;) {
        struct member *base = &read->record.members[i];
        const struct debug_record *part = base->nested ? debug_record_of(base->nested) : nullptr;
        if (base->role == ROLE_VTABLE_POINTER ||
            (base->role == ROLE_BASE && part && part->has_vtable))
            return;
        if (base->follows_fields && part && part->has_vtable &&
            part->data_size == read->rules->scalars[SNUG_TYPE_POINTER].size)
            primary = base;
    }
    if (primary) {
        primary->follows_fields = false;
        primary->place.bit_offset = 0;
    }
}

/* Whether a part with data starts inside member `index`. Only a base or the next field can. */
static bool is_overlapped(const struct record *record, size_t index)
{
    snug_place own = record->members[index].place;
    if (own.bit_offset + own.bit_size > 8 * record->layout.size)
        return true;
    for (size_t i = index < record->base_count ? 0 : index; i < record->member_count; i++) {
        const struct member *other = &record->members[i];
        bool has_data = !other->nested || debug_record_of(other->nested)->data_size;
        if (i == index || other->role == ROLE_VIRTUAL_BASE || !has_data)
            continue;
        snug_place place = other->place;
        if (place.bit_size && place.bit_offset >= own.bit_offset &&
            place.bit_offset < own.bit_offset + own.bit_size)
            return true;
        if (i >= record->base_count)
            break;
    }
    return false;
}

void debug_bases_settle(struct debug_record *read, Scratch *scratch)
{
    struct record *record = &read->record;
    if (record->base_count) {
        inherit_virtual_bases(read, scratch);
        choose_primary_base(read);
    }
    uint64_t end = 0;
    for (size_t i = 0; i < record->member_count; i++) {
        struct member *member = &record->members[i];
        const struct debug_record *part =
            member->nested ? debug_record_of(member->nested) : nullptr;
        read->is_plain &= !part || part->is_plain;
        read->has_vtable |=
            member->role == ROLE_BASE ? part && part->has_vtable : member->role != ROLE_FIELD;
        if (part && read->is_cxx && !record->is_union &&
            (member->place.bit_size || member->follows_fields)) {
            /* Only [[no_unique_address]] lets a field share its room, and only if it is empty can
             * it start inside earlier data. */
            bool gives_tail = member->role != ROLE_FIELD && (!part->data_size || !part->is_plain);
            if (member->role == ROLE_FIELD && member->place.bit_offset < end)
                member->place.bit_size = 0;
            else if (gives_tail || (member->role != ROLE_VIRTUAL_BASE && is_overlapped(record, i)))
                member->place.bit_size = 8 * part->data_size;
        }
        read->members[i].lacks_offset = member->follows_fields;
        if (!member->follows_fields && member->place.bit_size)
            end = MAX(end, member->place.bit_offset + member->place.bit_size);
    }
    read->data_size = (end + 7) / 8;
}
