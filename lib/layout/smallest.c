/* The search for the smallest size: depth first, asking again for less after each success. */
#include "layout/problem.h"

static bool descend(struct problem *problem, const struct cursor *cursor, size_t placed,
                    size_t *order, uint64_t *size)
{
    if (placed == problem->count) {
        uint64_t reached = snug_problem_finish(problem, *cursor);
        if (reached > problem->limit)
            return false;
        *size = reached;
        return true;
    }
    if (!snug_problem_enter(problem, cursor, 0))
        return false;

    /* Members that leave no hole are tried first. */
    for (int holes = 0; holes <= 1; holes++)
        for (size_t i = 0; i < problem->group_count; i++) {
            struct group *group = &problem->groups[i];
            struct cursor next = *cursor;
            if (!group->left ||
                (snug_cursor_place(&next, &group->field) != cursor->end - cursor->room) != holes)
                continue;
            problem_take(problem, group);
            bool found = descend(problem, &next, placed + 1, order, size);
            problem_put_back(problem, group);
            if (found)
                order[placed] = group->members[group->count - group->left];
            if (found || problem->effort < 0)
                return found;
        }
    snug_problem_note_dead_end(problem, cursor, 0);
    return false;
}

bool snug_problem_find_smallest(struct problem *problem, size_t *order, uint64_t *size)
{
    while (*size > snug_problem_bound(problem, &problem->origin)) {
        if (problem->count > PROBLEM_MAX_SEARCHED)
            return false;
        problem->limit = *size - 1;
        if (!descend(problem, &problem->origin, 0, order, size))
            return problem->effort >= 0;
    }
    return true;
}
