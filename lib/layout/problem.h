/* One struct to reorder, in the form that both searches use.
 *
 * Placement repeats with a period, the largest alignment involved, so only a member's size modulo
 * that period matters. Members that are then alike form a group, and a search state is how many of
 * each group are left, and the cursor. Most structs have under ten groups, however long they are.
 */
#ifndef SNUG_LAYOUT_PROBLEM_H
#define SNUG_LAYOUT_PROBLEM_H

#include "layout/field.h"

struct group {
    struct field field;
    const size_t *members; /* in their original order */
    size_t count;
    size_t left;
    uint64_t weight; /* the sum of weight * left names a state's counts exactly */
};

struct problem {
    size_t count; /* of members that may move, numbered from 0 */
    struct cursor origin;
    const struct field *tail; /* the members that stay last */
    size_t tail_count;
    uint64_t tail_bits;

    struct group *groups; /* strictest alignment first, then largest */
    size_t group_count;
    size_t *group_of;
    size_t *sorted; /* every member, group by group */

    uint64_t overhangs; /* the alignments of members whose size is no multiple of them, ORed */
    bool monotonic;     /* an earlier start never gives a later end */
    uint64_t counts;    /* the sum of weight * left */
    struct dead_end *dead_ends;
    size_t dead_end_mask;

    uint64_t limit; /* the size to reach */
    int64_t effort; /* steps left; below 0 once a search has given up */
};

/* `start` is the cursor before the `count` movable fields; `tail_count` more follow those.
 * False if memory runs out. Destroy it either way. */
bool snug_problem_init(struct problem *problem, struct cursor start, const struct field *fields,
                       size_t count, size_t tail_count);
void snug_problem_destroy(struct problem *problem);

/* No way to place what is left after `cursor` gives a size below this. */
uint64_t snug_problem_bound(const struct problem *problem, const struct cursor *cursor);

/* The size once every movable member has been placed. */
uint64_t snug_problem_finish(const struct problem *problem, struct cursor cursor);

/* Charges one state to the effort. False if that has run out, or if the state cannot reach the
 * limit. `stage` is whatever else a search's state holds. */
bool snug_problem_enter(struct problem *problem, const struct cursor *cursor, uint32_t stage);

/* Notes that a state failed. That stays true while the limit does not rise, and the two searches
 * use different stages. */
void snug_problem_note_dead_end(struct problem *problem, const struct cursor *cursor,
                                uint32_t stage);

static inline void problem_take(struct problem *problem, struct group *group)
{
    group->left--;
    problem->counts -= group->weight;
}

static inline void problem_put_back(struct problem *problem, struct group *group)
{
    group->left++;
    problem->counts += group->weight;
}

/* smallest.c. Looks for orders below `*size`, and leaves the best in `order` and `*size`. True if
 * none is smaller. */
bool snug_problem_find_smallest(struct problem *problem, size_t *order, uint64_t *size);

/* nearest.c. Replaces `order`, which reaches the limit, with one that does so in fewer moves, if
 * it finds one. False if memory runs out. */
bool snug_problem_find_nearest(struct problem *problem, size_t *order, size_t *moves);

/* Both searches recurse once for each member, so this bounds their stack. */
constexpr size_t PROBLEM_MAX_SEARCHED = 512;

#endif
