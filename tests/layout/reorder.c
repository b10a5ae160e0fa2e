#include "layout/sampler.h"
#include "support/support.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#define CHAR SNUG_SCALAR(CHAR)
#define INT SNUG_SCALAR(INT)
#define DOUBLE SNUG_SCALAR(DOUBLE)
#define X86_64 snug_target_find("x86_64-linux-gnu")

static uint64_t size_in_order(const snug_target *target, const snug_type *record,
                              const size_t *order)
{
    REQUIRE(record->member_count > 0);
    snug_member members[record->member_count];
    for (size_t i = 0; i < record->member_count; i++)
        members[i] = record->members[order[i]];
    snug_type reordered = *record;
    reordered.members = members;
    snug_layout layout;
    REQUIRE(snug_layout_of(target, &reordered, &layout, nullptr, nullptr));
    return layout.size;
}

static size_t moves_in(const size_t *order, size_t count)
{
    size_t ending_at[count];
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        ending_at[i] = 1;
        for (size_t j = 0; j < i; j++)
            if (order[j] < order[i] && ending_at[j] >= ending_at[i])
                ending_at[i] = ending_at[j] + 1;
        longest = ending_at[i] > longest ? ending_at[i] : longest;
    }
    return count - longest;
}

/* Also checks that the result is a permutation, and is what it claims to be. */
static snug_reordering reorder(const snug_target *target, const snug_type *record,
                               snug_reorder_options options, size_t *order)
{
    snug_reordering best;
    snug_layout layout;
    REQUIRE(snug_reorder(target, record, &options, &best, order, nullptr));
    REQUIRE(snug_layout_of(target, record, &layout, nullptr, nullptr));
    bool seen[record->member_count];
    memset(seen, 0, sizeof seen);
    for (size_t i = 0; i < record->member_count; i++) {
        REQUIRE(order[i] < record->member_count && !seen[order[i]]);
        seen[order[i]] = true;
    }
    REQUIRE(best.size <= layout.size && best.size == size_in_order(target, record, order));
    REQUIRE(best.moved == moves_in(order, record->member_count));
    REQUIRE((best.moved == 0) == (best.size == layout.size));
    return best;
}

static bool is_open_ended(const snug_type *type)
{
    if (type->kind == SNUG_TYPE_FLEXIBLE || type->kind == SNUG_TYPE_ARRAY)
        return type->kind == SNUG_TYPE_FLEXIBLE || type->count == 0;
    for (size_t i = type->member_count; i-- > 0;)
        if (is_open_ended(type->members[i].type))
            return true;
        else if (type->kind == SNUG_TYPE_STRUCT)
            break;
    return false;
}

static void try_every_order(const snug_target *target, const snug_type *record, size_t *order,
                            size_t from, size_t to, snug_reordering *best)
{
    if (from >= to) {
        uint64_t size = size_in_order(target, record, order);
        size_t moved = size <= best->size ? moves_in(order, record->member_count) : 0;
        if (size < best->size || (size == best->size && moved < best->moved))
            *best = (snug_reordering){.size = size, .moved = moved};
    }
    for (size_t i = from; i < to; i++) {
        size_t first = order[from];
        order[from] = order[i];
        order[i] = first;
        try_every_order(target, record, order, from + 1, to, best);
        order[i] = order[from];
        order[from] = first;
    }
}

static bool check_against_brute_force(const snug_target *target, const snug_type *record,
                                      snug_reorder_options options)
{
    size_t order[8];
    snug_reordering found = reorder(target, record, options, order);

    size_t count = record->member_count;
    size_t end = count;
    while (end > 0 && is_open_ended(record->members[end - 1].type))
        end--;
    end = end < count - options.keep_last ? end : count - options.keep_last;
    for (size_t i = 0; i < count; i++) {
        REQUIRE(order[i] == i || (i >= options.keep_first && i < end));
        order[i] = i;
    }
    snug_reordering best = {.size = UINT64_MAX};
    try_every_order(target, record, order, options.keep_first, end, &best);
    bool fewest = found.moved == best.moved || record->kind == SNUG_TYPE_UNION;
    REQUIRE(found.proven && found.size == best.size && fewest,
            "%s on %s: %d bytes in %zu moves, not %d in %zu", record->name, target->name,
            (int)found.size, found.moved, (int)best.size, best.moved);
    return found.moved > 0;
}

/* LAYOUT_BRUTE_FORCE sets how many records each target gets, for a longer run. */
Test(reorder, equals_brute_force_in_size_and_moves)
{
    const char *wanted = getenv("LAYOUT_BRUTE_FORCE");
    size_t records = wanted ? strtoul(wanted, nullptr, 10) : 40;
    size_t shrunk = 0;
    for (size_t t = 0; snug_target_at(t); t++) {
        struct sampler sampler = {.target = snug_target_at(t), .seed = t + 1};
        sampler_start(&sampler);
        for (size_t i = 0; i < records; i++) {
            sampler.max_members = i % 8 ? 6 : 8;
            const snug_type *record = sampler_next(&sampler);
            snug_reorder_options options = {};
            if (record->kind == SNUG_TYPE_STRUCT)
                options = (snug_reorder_options){.keep_first = i % 5 == 0, .keep_last = i % 7 == 0};
            shrunk += check_against_brute_force(sampler.target, record, options);
        }
        sampler_finish(&sampler);
    }
    cr_expect_gt(shrunk, records);
}

Test(reorder, long_records_are_never_worse_however_little_the_effort)
{
    size_t unproven = 0;
    for (size_t t = 0; snug_target_at(t); t++) {
        struct sampler sampler = {.target = snug_target_at(t), .seed = t + 50, .max_members = 60};
        sampler_start(&sampler);
        for (size_t i = 0; i < 10; i++) {
            size_t order[SAMPLER_MAX_MEMBERS];
            const snug_type *record = sampler_next(&sampler);
            snug_reordering hasty =
                reorder(sampler.target, record, (snug_reorder_options){.effort = 1}, order);
            snug_reordering careful =
                reorder(sampler.target, record, (snug_reorder_options){.effort = 20000}, order);
            cr_expect(hasty.proven ? careful.size == hasty.size : careful.size <= hasty.size);
            unproven += !hasty.proven;
        }
        sampler_finish(&sampler);
    }
    cr_expect_gt(unproven, 0);
}

Test(reorder, moves_one_member_when_one_will_do)
{
    size_t order[3];
    const snug_type *record =
        SNUG_STRUCT_OF(SNUG_MEMBER("c", CHAR), SNUG_MEMBER("d", DOUBLE), SNUG_MEMBER("i", INT));
    snug_reordering best = reorder(X86_64, record, (snug_reorder_options){}, order);
    cr_expect(best.size == 16 && best.moved == 1 && best.proven);
    cr_expect(order[0] == 1 && order[1] == 2 && order[2] == 0);
}

Test(reorder, fills_the_gap_after_an_over_aligned_member)
{
    size_t order[4];
    const snug_type *record = SNUG_STRUCT_OF(
        {.name = "a", .type = CHAR, .align = 64}, {.name = "b", .type = CHAR, .align = 64},
        SNUG_MEMBER("x", SNUG_ARRAY_OF(DOUBLE, 7)), SNUG_MEMBER("y", SNUG_ARRAY_OF(DOUBLE, 7)));
    snug_reordering best = reorder(X86_64, record, (snug_reorder_options){}, order);
    cr_expect(best.size == 128 && best.moved == 1 && best.proven);
}

Test(reorder, proves_long_plain_structs)
{
    static snug_member members[2000];
    static size_t order[COUNT(members)];
    const snug_type *types[] = {CHAR, DOUBLE};
    for (size_t i = 0; i < COUNT(members); i++)
        members[i] = (snug_member)SNUG_MEMBER("m", types[i % 2]);
    for (size_t count = 80; count <= COUNT(members); count *= 5) {
        snug_type record = {.kind = SNUG_TYPE_STRUCT, .members = members, .member_count = count};
        snug_reordering best = reorder(X86_64, &record, (snug_reorder_options){}, order);
        cr_expect(best.size == count / 2 * 9 && best.proven);
    }
}

Test(reorder, keeps_more_members_than_there_are)
{
    size_t order[3];
    const snug_type *record =
        SNUG_STRUCT_OF(SNUG_MEMBER("c", CHAR), SNUG_MEMBER("d", DOUBLE), SNUG_MEMBER("i", INT));
    snug_reorder_options options = {.keep_first = SIZE_MAX, .keep_last = SIZE_MAX};
    cr_expect_eq(reorder(X86_64, record, options, order).size, 24);
}
