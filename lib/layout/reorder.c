/* snug_reorder: first the smallest size, then the fewest moves that reach it. */
#include "layout/fault.h"
#include "layout/problem.h"
#include "layout/shape.h"
#include <stdlib.h>
#include <string.h>

/* The members that may move, and what surrounds them. */
struct job {
    struct cursor start;
    const struct field *fields;
    size_t count;
    size_t tail_count;
    size_t *order; /* counted from the first movable member */
    int64_t effort;
};

static void number_from(size_t first, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++)
        order[i] = first + i;
}

typedef uint64_t placer(struct cursor *cursor, const struct field *field);

static uint64_t size_in_order(const struct job *job, const size_t *order, placer *place)
{
    struct cursor cursor = job->start;
    for (size_t i = 0; i < job->count + job->tail_count; i++)
        place(&cursor, &job->fields[i < job->count ? order[i] : i]);
    return snug_cursor_size(&cursor);
}

static bool solve(const struct job *job, struct problem *problem, snug_reordering *best)
{
    uint64_t original = best->size;
    uint64_t sorted = size_in_order(job, problem->sorted, snug_cursor_place);
    if (sorted < original) {
        best->size = sorted;
        memcpy(job->order, problem->sorted, job->count * sizeof *job->order);
    }
    problem->effort = job->effort - job->effort / 4;
    best->proven = snug_problem_find_smallest(problem, job->order, &best->size);
    if (best->size == original)
        return true;

    problem->limit = best->size;
    problem->effort = job->effort / 4;
    bool done = snug_problem_find_nearest(problem, job->order, &best->moved);
    best->size = size_in_order(job, job->order, snug_cursor_place);
    return done;
}

static bool reorder_struct(const struct job *job, snug_reordering *best)
{
    struct problem problem;
    bool done = snug_problem_init(&problem, job->start, job->fields, job->count, job->tail_count) &&
                solve(job, &problem, best);
    snug_problem_destroy(&problem);
    return done;
}

/* Order matters to a union in one way: under the Microsoft rules, a zero-width bit-field takes
 * room if it follows another bit-field. At the front it follows none, unless fixed members do. */
static void reorder_union(const struct job *job, snug_reordering *best)
{
    size_t placed = 0;
    for (int breaks = 1; breaks >= 0; breaks--)
        for (size_t i = 0; i < job->count; i++)
            if ((job->fields[i].kind == FIELD_MICROSOFT_BREAK) == breaks) {
                best->moved += breaks && placed != i;
                job->order[placed++] = i;
            }
    bool has_breaks = job->fields[job->order[0]].kind == FIELD_MICROSOFT_BREAK;
    bool ends_in_break = false;
    for (size_t i = 0; i < job->tail_count; i++)
        ends_in_break |= job->fields[job->count + i].kind == FIELD_MICROSOFT_BREAK;
    best->proven = !(has_breaks && job->start.unit) && !ends_in_break;

    uint64_t size = size_in_order(job, job->order, snug_cursor_overlay);
    if (size < best->size) {
        best->size = size;
    } else {
        best->moved = 0;
        number_from(0, job->order, job->count);
    }
}

static bool reorder_fields(const snug_type *record, const struct details *details,
                           snug_reorder_options options, snug_reordering *best, size_t *order)
{
    size_t count = record->member_count;
    size_t first = (size_t)smaller(options.keep_first, count);
    size_t last = (size_t)smaller(larger(options.keep_last, details->open_ended), count - first);
    uint64_t effort = options.effort ? options.effort : SNUG_REORDER_DEFAULT_EFFORT;
    struct job job = {
        .start = snug_cursor_start(record),
        .fields = details->fields + first,
        .count = count - first - last,
        .tail_count = last,
        .order = order + first,
        .effort = (int64_t)smaller(effort, INT64_MAX),
    };
    *best = (snug_reordering){.size = details->layout->size, .proven = true};
    number_from(0, order, count);
    /* There is nothing to win without a byte's worth of unused bits, or without a used one. */
    uint64_t unused = details->layout->padding_bits;
    if (job.count < 2 || unused < 8 || unused == 8 * best->size)
        return true;

    bool is_union = record->kind == SNUG_TYPE_UNION;
    for (size_t i = 0; i < first; i++)
        (is_union ? snug_cursor_overlay : snug_cursor_place)(&job.start, &details->fields[i]);
    number_from(0, job.order, job.count);
    bool done = true;
    if (is_union)
        reorder_union(&job, best);
    else
        done = reorder_struct(&job, best);
    for (size_t i = 0; i < job.count; i++)
        job.order[i] += first;
    return done;
}

bool snug_reorder(const snug_target *target, const snug_type *record,
                  const snug_reorder_options *options, snug_reordering *best, size_t *order,
                  snug_layout_error *error)
{
    if (!record || (record->kind != SNUG_TYPE_STRUCT && record->kind != SNUG_TYPE_UNION)) {
        snug_fault_set(error, SNUG_LAYOUT_BAD_TYPE, &(struct trail){.type = record},
                       "only a struct or union can be reordered");
        return false;
    }
    snug_layout layout;
    struct details details = {
        .layout = &layout,
        .fields = calloc((size_t)larger(record->member_count, 1), sizeof *details.fields),
    };
    bool done = snug_shape_describe(target, record, &details, error);
    if (done && (!details.fields ||
                 !reorder_fields(record, &details, options ? *options : (snug_reorder_options){},
                                 best, order))) {
        snug_fault_set(error, SNUG_LAYOUT_NO_MEMORY, nullptr, "out of memory");
        done = false;
    }
    free(details.fields);
    return done;
}
