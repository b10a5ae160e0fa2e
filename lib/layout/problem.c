#include "layout/problem.h"

#include <snug/align.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

/* Bit-field units are a power of two of bytes, below 256. */
enum { UNIT_SIZES = 8 };

struct dead_end {
    uint64_t counts;
    uint64_t rest; /* the stage and the cursor but for its end; never 0 */
    uint64_t end;
};

struct candidate {
    struct field field;
    size_t member;
};

static uint64_t strictness(const struct field *field)
{
    return larger(field->align, field->unit_align);
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (strictness(&a->field) != strictness(&b->field))
        return strictness(&a->field) > strictness(&b->field) ? -1 : 1;
    /* Members that leave the cursor aligned go before those that do not. */
    bool a_is_even = SNUG_IS_ALIGNED(strictness(&a->field), a->field.bits);
    if (a_is_even != SNUG_IS_ALIGNED(strictness(&b->field), b->field.bits))
        return a_is_even ? -1 : 1;
    if (a->field.bits != b->field.bits)
        return a->field.bits > b->field.bits ? -1 : 1;
    int order = memcmp(&a->field, &b->field, sizeof a->field);
    return order ? order : (a->member > b->member) - (a->member < b->member);
}

static unsigned unit_index(uint64_t unit)
{
    return (unsigned)__builtin_ctzll(unit / 8);
}

/* Raises the origin's alignment to what the record gets in any order, which tightens the bound. Of
 * the Microsoft bit-fields of one size, only the one that opens a unit is sure to count. */
static void measure_members(struct problem *problem, const struct field *fields, uint64_t *period)
{
    uint64_t unit_aligns[UNIT_SIZES] = {};
    for (size_t i = 0; i < problem->count + problem->tail_count; i++) {
        const struct field *field = &fields[i];
        *period = larger(larger(*period, strictness(field)),
                         larger(field->integer_at, field->integer_align));
        if (field->integer_at || field->window)
            problem->monotonic = false;
        if (field->kind == FIELD_MICROSOFT_BITS && field->unit != problem->origin.unit) {
            uint64_t *least = &unit_aligns[unit_index(field->unit)];
            *least = *least ? smaller(*least, field->record_align) : field->record_align;
        }
        if (field->kind == FIELD_MICROSOFT_BITS || field->kind == FIELD_MICROSOFT_BREAK)
            continue;
        problem->origin.align = larger(problem->origin.align, field->record_align);
        if (i >= problem->count)
            problem->tail_bits += field->bits;
        else if (field->kind == FIELD_PLAIN && !SNUG_IS_ALIGNED(field->align, field->bits))
            problem->overhangs |= field->align;
    }
    for (size_t i = 0; i < UNIT_SIZES; i++)
        problem->origin.align = larger(problem->origin.align, unit_aligns[i]);
}

static void form_groups(struct problem *problem, const struct candidate *candidates)
{
    struct group *group = nullptr;
    for (size_t i = 0; i < problem->count; i++) {
        const struct field *field = &candidates[i].field;
        if (!group || memcmp(&group->field, field, sizeof *field) != 0) {
            group = &problem->groups[problem->group_count++];
            *group = (struct group){.field = *field, .members = &problem->sorted[i]};
        }
        group->left = ++group->count;
        problem->sorted[i] = candidates[i].member;
        problem->group_of[candidates[i].member] = problem->group_count - 1;
    }
}

/* Without a table if the counts do not fit 64 bits: a collision would spoil the proof. */
static bool prepare_dead_ends(struct problem *problem)
{
    uint64_t states = 1;
    for (size_t i = 0; i < problem->group_count; i++) {
        problem->groups[i].weight = states;
        if (ckd_mul(&states, states, problem->groups[i].count + 1))
            return true;
    }
    problem->counts = states - 1;
    size_t slots = 64;
    while (slots < 65536 && slots < states)
        slots *= 2;
    problem->dead_end_mask = slots - 1;
    problem->dead_ends = calloc(slots, sizeof *problem->dead_ends);
    return problem->dead_ends;
}

bool snug_problem_init(struct problem *problem, struct cursor start, const struct field *fields,
                       size_t count, size_t tail_count)
{
    *problem = (struct problem){
        .count = count,
        .origin = start,
        .tail = fields + count,
        .tail_count = tail_count,
        .groups = calloc(count, sizeof *problem->groups),
        .group_of = calloc(count, sizeof *problem->group_of),
        .sorted = calloc(count, sizeof *problem->sorted),
        .monotonic = true,
    };
    struct candidate *candidates = calloc(count, sizeof *candidates);
    bool ready = candidates && problem->groups && problem->group_of && problem->sorted;
    if (ready) {
        uint64_t period = 8;
        measure_members(problem, fields, &period);
        for (size_t i = 0; i < count; i++) {
            candidates[i] = (struct candidate){fields[i], i};
            /* Whole periods move nothing, so they are all counted at the start. */
            if (fields[i].kind == FIELD_PLAIN) {
                problem->origin.end += SNUG_ALIGN_DOWN(period, fields[i].bits);
                candidates[i].field.bits &= period - 1;
            }
        }
        qsort(candidates, count, sizeof *candidates, compare_candidates);
        form_groups(problem, candidates);
    }
    free(candidates);
    return ready && prepare_dead_ends(problem);
}

void snug_problem_destroy(struct problem *problem)
{
    free(problem->groups);
    free(problem->group_of);
    free(problem->sorted);
    free(problem->dead_ends);
}

/* Where the record would end if what is left fitted with no hole. */
static uint64_t end_without_holes(const struct problem *problem, const struct cursor *cursor)
{
    uint64_t end = cursor->end + problem->tail_bits;
    uint64_t in_units[UNIT_SIZES] = {};
    uint64_t units = 0;
    for (size_t i = 0; i < problem->group_count; i++) {
        const struct group *group = &problem->groups[i];
        if (group->field.kind == FIELD_MICROSOFT_BITS) {
            in_units[unit_index(group->field.unit)] += group->left * group->field.bits;
            units |= group->field.unit;
        } else {
            end += group->left * group->field.bits;
        }
    }
    for (; units; units &= units - 1) {
        uint64_t unit = UINT64_C(1) << __builtin_ctzll(units);
        uint64_t bits = in_units[unit_index(unit)];
        bits -= smaller(bits, unit == cursor->unit ? cursor->room : 0);
        end += SNUG_ALIGN_UP(unit, bits);
    }
    return end;
}

/* No two members aligned to `align` or more share one of the record's cells of that size. */
static uint64_t end_in_cells(const struct problem *problem, const struct cursor *cursor,
                             uint64_t align)
{
    uint64_t end = SNUG_ALIGN_UP(align, cursor->end);
    for (size_t i = 0; i < problem->group_count; i++) {
        const struct group *group = &problem->groups[i];
        if (strictness(&group->field) < align)
            break;
        if (group->field.kind == FIELD_PLAIN)
            end += group->left * SNUG_ALIGN_UP(align, group->field.bits);
    }
    return end;
}

uint64_t snug_problem_bound(const struct problem *problem, const struct cursor *cursor)
{
    struct cursor least = {.end = end_without_holes(problem, cursor), .align = cursor->align};
    for (uint64_t aligns = problem->overhangs; aligns; aligns &= aligns - 1) {
        uint64_t align = UINT64_C(1) << __builtin_ctzll(aligns);
        least.end = larger(least.end, end_in_cells(problem, cursor, align));
    }
    return snug_cursor_size(&least);
}

uint64_t snug_problem_finish(const struct problem *problem, struct cursor cursor)
{
    for (size_t i = 0; i < problem->tail_count; i++)
        snug_cursor_place(&cursor, &problem->tail[i]);
    return snug_cursor_size(&cursor);
}

static struct dead_end state_of(const struct problem *problem, const struct cursor *cursor,
                                uint32_t stage)
{
    uint64_t align_log = (uint64_t)__builtin_ctzll(cursor->align);
    uint64_t rest = (uint64_t)stage << 32 | cursor->unit << 20 | cursor->room << 8 | align_log;
    return (struct dead_end){problem->counts, rest, cursor->end};
}

/* A cache: a newer state evicts an older one, which costs time but never the answer. */
static struct dead_end *slot_for(const struct problem *problem, struct dead_end state)
{
    static const uint64_t golden = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (state.counts * golden + state.rest) * golden;
    hash = (hash ^ hash >> 32) + (problem->monotonic ? 0 : state.end);
    return &problem->dead_ends[(hash * golden >> 40) & problem->dead_end_mask];
}

bool snug_problem_enter(struct problem *problem, const struct cursor *cursor, uint32_t stage)
{
    problem->effort -= (int64_t)problem->group_count;
    if (problem->effort < 0 || snug_problem_bound(problem, cursor) > problem->limit)
        return false;
    if (!problem->dead_ends)
        return true;
    struct dead_end state = state_of(problem, cursor, stage);
    const struct dead_end *seen = slot_for(problem, state);
    return seen->counts != state.counts || seen->rest != state.rest ||
           (problem->monotonic ? seen->end > state.end : seen->end != state.end);
}

void snug_problem_note_dead_end(struct problem *problem, const struct cursor *cursor,
                                uint32_t stage)
{
    struct dead_end state = state_of(problem, cursor, stage);
    if (problem->dead_ends && problem->effort >= 0)
        *slot_for(problem, state) = state;
}
