/* The search for the smallest size: depth first, asking again for less after each success. */
#include "layout/puzzle.h"

static bool descend(struct puzzle *puzzle, const struct cursor *cursor, size_t placed,
                    size_t *order, uint64_t *size)
{
    if (placed == puzzle->count) {
        uint64_t reached = snug_puzzle_finish(puzzle, *cursor);
        if (reached > puzzle->limit)
            return false;
        *size = reached;
        return true;
    }
    if (!snug_puzzle_enter(puzzle, cursor, 0))
        return false;

    /* Members that leave no hole are tried first. */
    for (int holes = 0; holes <= 1; holes++)
        for (size_t i = 0; i < puzzle->group_count; i++) {
            struct group *group = &puzzle->groups[i];
            struct cursor next = *cursor;
            if (!group->left ||
                (snug_cursor_place(&next, &group->field) != cursor->end - cursor->room) != holes)
                continue;
            puzzle_take(puzzle, group);
            bool found = descend(puzzle, &next, placed + 1, order, size);
            puzzle_put_back(puzzle, group);
            if (found)
                order[placed] = group->members[group->count - group->left];
            if (found || puzzle->effort < 0)
                return found;
        }
    snug_puzzle_note_dead_end(puzzle, cursor, 0);
    return false;
}

bool snug_puzzle_find_smallest(struct puzzle *puzzle, size_t *order, uint64_t *size)
{
    while (*size > snug_puzzle_bound(puzzle, &puzzle->origin)) {
        if (puzzle->count > PUZZLE_MAX_SEARCHED)
            return false;
        puzzle->limit = *size - 1;
        if (!descend(puzzle, &puzzle->origin, 0, order, size))
            return puzzle->effort >= 0;
    }
    return true;
}
