#include "rewrite/ordering.h"

#include <string.h>

static bool ends_in_array_of_one(const snug_type *record)
{
    const snug_type *last = record->members[record->member_count - 1].type;
    return last->kind == SNUG_TYPE_ARRAY && last->count == 1;
}

/* Such an array may be meant as a flexible one, so it stays last whenever that costs nothing. */
static void spare_last_array(const snug_target *target, const snug_type *record,
                             snug_reorder_options search, struct advice *advice)
{
    size_t count = record->member_count;
    if (!advice->best.moved || !ends_in_array_of_one(record) ||
        advice->order[count - 1] == count - 1)
        return;
    g_autofree size_t *order = g_new(size_t, count);
    snug_reordering spared;
    search.keep_last = 1;
    advice->moves_last_array = !snug_reorder(target, record, &search, &spared, order, NULL) ||
                               spared.size != advice->best.size;
    if (advice->moves_last_array)
        return;
    advice->best.moved = spared.moved;
    memcpy(advice->order, order, count * sizeof *order);
}

bool ordering_find(const snug_target *target, const struct description *description,
                   snug_reorder_options search, struct advice *advice, snug_layout_error *error)
{
    /* Where the pack value is uncertain, the minimum is proven only if it does not matter. */
    snug_type tightest = description->type;
    tightest.pack = description->least_pack;
    snug_reordering least = {.size = UINT64_MAX};
    if (tightest.pack != description->type.pack &&
        !snug_reorder(target, &tightest, &search, &least, advice->order, error))
        return false;

    if (!snug_reorder(target, &description->type, &search, &advice->best, advice->order, error))
        return false;
    advice->best.proven &= least.size >= advice->best.size;
    spare_last_array(target, &description->type, search, advice);
    return true;
}
