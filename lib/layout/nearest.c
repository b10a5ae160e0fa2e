/* The search for the order nearest the original that still reaches the size.
 *
 * It reads the original from the top, and at each point keeps the next member, cuts it, or pastes
 * in a member of some group. A paste may come before its cut. Whichever of the two comes first
 * costs one move, and which member of the group it was is settled at the end. */
#include "layout/problem.h"

#include <stdlib.h>
#include <string.h>

struct search {
    struct problem *problem;
    ptrdiff_t *in_hand; /* for each group: cut but not yet pasted; below 0 if pasted ahead */
    size_t *steps;      /* for each position: a kept member, or the member count plus a group */
    size_t *scratch;
};

struct point {
    struct cursor cursor;
    uint16_t read;
    uint16_t placed;
    uint16_t moves; /* still allowed */
};

static bool edit(struct search *search, const struct point *at);

static bool place(struct search *search, struct point next, size_t group_index, size_t step)
{
    struct problem *problem = search->problem;
    struct group *group = &problem->groups[group_index];
    if (!group->left)
        return false;
    snug_cursor_place(&next.cursor, &group->field);
    search->steps[next.placed++] = step;
    problem_take(problem, group);
    bool found = edit(search, &next);
    problem_put_back(problem, group);
    return found;
}

static bool keep(struct search *search, struct point next)
{
    size_t member = next.read++;
    return member < search->problem->count &&
           place(search, next, search->problem->group_of[member], member);
}

/* Cuts and pastes are each tried twice: first those that finish a move, then those that start one.
 */

static bool cut(struct search *search, struct point next, bool starts_move)
{
    if (next.read == search->problem->count)
        return false;
    ptrdiff_t *in_hand = &search->in_hand[search->problem->group_of[next.read++]];
    if ((*in_hand >= 0) != starts_move)
        return false;
    ++*in_hand;
    bool found = edit(search, &next);
    --*in_hand;
    return found;
}

static bool paste(struct search *search, struct point next, bool starts_move)
{
    struct problem *problem = search->problem;
    bool found = false;
    for (size_t i = 0; i < problem->group_count && !found && problem->effort >= 0; i++)
        if ((search->in_hand[i] <= 0) == starts_move) {
            search->in_hand[i]--;
            found = place(search, next, i, problem->count + i);
            search->in_hand[i]++;
        }
    return found;
}

static bool edit(struct search *search, const struct point *at)
{
    struct problem *problem = search->problem;
    if (at->placed == problem->count)
        return snug_problem_finish(problem, at->cursor) <= problem->limit;
    uint32_t stage = (at->read + 1U) << 16 | at->moves;
    if (!snug_problem_enter(problem, &at->cursor, stage))
        return false;

    if (keep(search, *at) || cut(search, *at, false) || paste(search, *at, false))
        return true;
    struct point next = *at;
    if (next.moves-- && (paste(search, next, true) || cut(search, next, true)))
        return true;
    snug_problem_note_dead_end(problem, &at->cursor, stage);
    return false;
}

/* Gives each paste the first member of its group that is not yet placed. */
static void settle(struct search *search, size_t *order)
{
    const struct problem *problem = search->problem;
    size_t *is_placed = memset(search->scratch, 0, problem->count * sizeof *is_placed);
    for (size_t i = 0; i < problem->count; i++)
        if (search->steps[i] < problem->count)
            is_placed[order[i] = search->steps[i]] = true;
    for (size_t i = 0; i < problem->count; i++)
        if (search->steps[i] >= problem->count) {
            const size_t *member = problem->groups[search->steps[i] - problem->count].members;
            while (is_placed[*member])
                member++;
            is_placed[order[i] = *member] = true;
        }
}

/* The members outside a longest increasing subsequence. */
static size_t count_moves(const size_t *order, size_t count, size_t *lowest_ends)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t low = 0;
        for (size_t high = longest; low < high;) {
            size_t middle = (low + high) / 2;
            if (lowest_ends[middle] < order[i])
                low = middle + 1;
            else
                high = middle;
        }
        lowest_ends[low] = order[i];
        longest += low == longest;
    }
    return count - longest;
}

static bool try_moves(struct search *search, size_t allowed, size_t *order, size_t *moves)
{
    struct point start = {.cursor = search->problem->origin, .moves = (uint16_t)allowed};
    if (!edit(search, &start))
        return false;
    settle(search, order);
    *moves = count_moves(order, search->problem->count, search->scratch);
    return true;
}

/* Counting up from one move finds the fewest, when they are few. Failing that, counting down from
 * the order in hand improves it for as long as the effort lasts. */
static void improve(struct search *search, size_t *order, size_t *moves)
{
    struct problem *problem = search->problem;
    int64_t half = problem->effort /= 2;
    for (size_t allowed = 1; problem->effort >= 0; allowed++)
        if (allowed >= *moves || try_moves(search, allowed, order, moves))
            return;
    problem->effort = half;
    while (*moves > 1 && try_moves(search, *moves - 1, order, moves))
        ;
}

bool snug_problem_find_nearest(struct problem *problem, size_t *order, size_t *moves)
{
    struct search search = {
        .problem = problem,
        .in_hand = calloc(problem->group_count, sizeof *search.in_hand),
        .steps = calloc(problem->count, sizeof *search.steps),
        .scratch = calloc(problem->count, sizeof *search.scratch),
    };
    bool ready = search.in_hand && search.steps && search.scratch;
    if (ready) {
        *moves = count_moves(order, problem->count, search.scratch);
        if (problem->count <= PROBLEM_MAX_SEARCHED)
            improve(&search, order, moves);
    }
    free(search.in_hand);
    free(search.steps);
    free(search.scratch);
    return ready;
}
