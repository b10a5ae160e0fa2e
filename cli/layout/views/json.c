#include "views/views.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static void set_number(json_t *object, const char *key, uint64_t value)
{
    json_object_set_new_nocheck(object, key, json_integer((json_int_t)value));
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new_nocheck(object, key, json_string(text));
}

static void set_flag(json_t *object, const char *key, bool is_set)
{
    if (is_set)
        json_object_set_new_nocheck(object, key, json_true());
}

static json_t *describe_advice(const struct record *record)
{
    const struct advice *advice = record->advice;
    json_t *names = json_array();
    json_t *indices = json_array();
    for (size_t i = record->base_count; advice->order && i < record->member_count; i++) {
        json_array_append_new(names, json_string(record->members[advice->order[i]].name));
        json_array_append_new(indices,
                              json_integer((json_int_t)(advice->order[i] - record->base_count)));
    }
    json_t *best = json_pack("{sI so sb so}", "size", (json_int_t)advice->best.size, "order", names,
                             "proven", advice->best.proven, "indices", indices);
    set_number(best, "moved", advice->best.moved);
    set_number(best, "heap_block", record_heap_block(record, advice->best.size));
    g_autofree char *declaration =
        advice->declaration ? g_utf8_make_valid(advice->declaration, -1) : nullptr;
    set_text(best, "declaration", declaration);
    set_flag(best, "moves_last_array", advice->moves_last_array);
    set_text(best, "obstacle", advice->obstacle);
    return best;
}

static json_t *describe_record(const struct record *record, uint64_t base, unsigned depth);

static json_t *describe_member(const struct record *record, const struct member *member,
                               uint64_t base, unsigned depth)
{
    json_t *object = json_object();
    set_text(object, "name", member->name);
    set_number(object, "bit_offset", member->place.bit_offset);
    set_number(object, "bit_size", member->place.bit_size);
    set_text(object, "declaration", member->declaration);
    set_flag(object, "bit_field", member->is_bit_field);
    set_flag(object, "misaligned", member_is_misaligned(member, base));
    set_flag(object, "splits_cache_line", member_splits_line(member, base, record->cache_line));
    set_flag(object, "virtual", member->role == ROLE_VIRTUAL_BASE);
    set_flag(object, "vtable_pointer", member->role == ROLE_VTABLE_POINTER);
    const struct record *opened = member_open(member, &depth);
    if (opened)
        json_object_set_new(object, "inner",
                            describe_record(opened, base + member->place.bit_offset, depth));
    return object;
}

static json_t *describe_record(const struct record *record, uint64_t base, unsigned depth)
{
    json_t *object = json_object();
    set_text(object, "type", record->name);
    set_text(object, "target", record->target);
    set_text(object, "compiler", record->compiler);
    set_number(object, "size", record->layout.size);
    set_number(object, "align", record->layout.align);
    set_number(object, "padding", record->layout.padding);
    set_number(object, "padding_bits", record->layout.padding_bits);
    set_number(object, "nested_padding", record->nested_padding);
    set_number(object, "heap_block", record_heap_block(record, record->layout.size));
    set_text(object, "file", record->file);
    set_number(object, "line", record->line);
    set_text(object, "unsupported", record->unsupported);
    set_flag(object, "align_inferred", record->align_is_inferred);
    set_flag(object, "ignored", record->is_ignored);

    json_t *bases = record->base_count ? json_array() : nullptr;
    json_t *members = json_array();
    for (size_t i = 0; i < record->member_count; i++)
        json_array_append_new(i < record->base_count ? bases : members,
                              describe_member(record, &record->members[i], base, depth));
    if (bases)
        json_object_set_new(object, "bases", bases);
    json_object_set_new(object, "members", members);
    if (record->advice)
        json_object_set_new(object, "best", describe_advice(record));
    return object;
}

/* One record at a time, so that memory does not grow with the output. */
void json_print(const GPtrArray *types, unsigned depth)
{
    const char *separator = "";
    putchar('[');
    for (guint t = 0; t < types->len; t++) {
        const Versions *versions = types->pdata[t];
        for (guint v = 0; v < versions->len; v++, separator = ",\n ") {
            json_t *object = describe_record(VERSION_AT(versions, v), 0, depth);
            char *text = json_dumps(object, 0);
            printf("%s%s", separator, text);
            free(text);
            json_decref(object);
        }
    }
    puts("]");
}
