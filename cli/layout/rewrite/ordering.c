#include "rewrite/ordering.h"

#include "rewrite/initialisers.h"
#include <string.h>

/* Orders count the members of the record's fit. */
struct search {
    const struct fit *fit;
    snug_reorder_options options;
    size_t count;
    size_t fields_end;
    const GArray *precedences;
};

static size_t *new_order(size_t count)
{
    size_t *order = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    return order;
}

static uint64_t lay_out(const struct search *search, const size_t *order, snug_place *places)
{
    g_autofree snug_member *members = g_new(snug_member, search->count);
    for (size_t i = 0; i < search->count; i++)
        members[i] = search->fit->type.members[order[i]];
    snug_type type = search->fit->type;
    type.members = members;
    snug_layout layout;
    return snug_layout_of(search->fit->rules, &type, &layout, places, nullptr) ? layout.size
                                                                               : UINT64_MAX;
}

static bool is_allowed(const struct search *search, const size_t *order)
{
    g_autoptr(GPtrArray) scratch = scratch_new();
    size_t *positions = SCRATCH_NEW(scratch, size_t, search->count);
    for (size_t i = 0; i < search->count; i++)
        positions[order[i]] = i;
    for (guint i = 0; search->precedences && i < search->precedences->len; i++) {
        struct precedence rule = g_array_index(search->precedences, struct precedence, i);
        if (positions[rule.earlier] > positions[rule.later])
            return false;
    }
    return true;
}

static void move(size_t *order, size_t from, size_t to)
{
    size_t member = order[from];
    if (from < to)
        memmove(order + from, order + from + 1, (to - from) * sizeof *order);
    else
        memmove(order + to + 1, order + to, (from - to) * sizeof *order);
    order[to] = member;
}

/* The size, and then the bits in holes: a move that closes a hole may let a later one save room. */
static double cost_of(const struct search *search, const size_t *order)
{
    g_autofree snug_place *places = g_new0(snug_place, search->count);
    uint64_t size = lay_out(search, order, places);
    snug_place last = places[search->count - 1];
    return 8 * (double)size + (double)(last.bit_offset + last.bit_size);
}

/* The engine knows nothing of initialisers. Where its order breaks one, this starts again from the
 * original and takes the best single move that is allowed, for as long as one helps. */
static void descend(const struct search *search, snug_reordering *best, size_t *order)
{
    uint64_t bound = best->size;
    uint64_t effort = search->options.effort ? search->options.effort : SNUG_REORDER_DEFAULT_EFFORT;
    size_t first = search->options.keep_first;
    size_t end = search->count - search->options.keep_last;
    g_autoptr(GPtrArray) scratch = scratch_new();
    size_t *current = scratch_keep(scratch, new_order(search->count));
    memcpy(order, current, search->count * sizeof *order);
    best->size = lay_out(search, order, nullptr);
    best->moved = 0;
    for (size_t moves = 1; best->size > bound; moves++) {
        double least = cost_of(search, current);
        size_t best_from = 0;
        size_t best_to = 0;
        for (size_t from = first; from < end; from++)
            for (size_t to = first; to < end && effort > search->count; to++) {
                effort -= search->count;
                move(current, from, to);
                double cost = cost_of(search, current);
                if (cost < least && is_allowed(search, current)) {
                    least = cost;
                    best_from = from;
                    best_to = to;
                }
                move(current, to, from);
            }
        if (best_from == best_to)
            break;
        move(current, best_from, best_to);
        if (lay_out(search, current, nullptr) < best->size) {
            *best = (snug_reordering){lay_out(search, current, nullptr), moves, best->proven};
            memcpy(order, current, search->count * sizeof *order);
        }
    }
    best->proven &= best->size == bound;
}

static bool solve(const struct search *search, snug_reordering *best, size_t *order)
{
    if (!snug_reorder(search->fit->rules, &search->fit->type, &search->options, best, order,
                      nullptr))
        return false;
    if (!is_allowed(search, order))
        descend(search, best, order);
    return true;
}

static uint64_t count_of_array(const snug_type *type)
{
    while (type->kind == SNUG_TYPE_TYPEDEF)
        type = type->element;
    return type->kind == SNUG_TYPE_ARRAY ? type->count : UINT64_MAX;
}

/* Such an array may be meant as a flexible one, so it stays last whenever that costs nothing. */
static void spare_last_array(struct search search, struct advice *advice)
{
    size_t last = search.fields_end - 1;
    if (!advice->best.moved || count_of_array(search.fit->type.members[last].type) != 1 ||
        advice->order[last] == last)
        return;
    g_autofree size_t *order = g_new(size_t, search.count);
    snug_reordering spared;
    search.options.keep_last = search.count - last;
    advice->moves_last_array = !solve(&search, &spared, order) || spared.size != advice->best.size;
    if (advice->moves_last_array)
        return;
    advice->best.moved = spared.moved;
    memcpy(advice->order, order, search.count * sizeof *order);
}

/* Whether it ends in a flexible or zero-length array, at any depth. */
static bool is_open_ended(const struct record *record)
{
    while (record && record->member_count > record->base_count) {
        const struct member *last = &record->members[record->member_count - 1];
        for (size_t i = record->is_union ? 0 : record->member_count - 1; i < record->member_count;
             i++)
            if (!record->members[i].place.bit_size &&
                g_str_has_suffix(record->members[i].declaration, "]"))
                return true;
        record = last->nested;
    }
    return false;
}

static const struct record *rearrange(const struct search *search, const struct record *record,
                                      const size_t *order, Scratch *scratch)
{
    struct record *after = scratch_keep(scratch, g_memdup2(record, sizeof *record));
    after->members = scratch_keep(
        scratch, g_memdup2(record->members, record->member_count * sizeof *record->members));
    after->advice = nullptr;
    g_autofree snug_place *places = g_new0(snug_place, search->count);
    after->layout.size = lay_out(search, order, places);
    size_t next_virtual = record->member_count;
    for (size_t i = 0; i < record->member_count; i++)
        if (i >= record->base_count)
            after->members[order[i]].place.bit_offset = places[i].bit_offset;
        else if (record->members[i].follows_fields)
            after->members[i].place.bit_offset = places[next_virtual++].bit_offset;
    record_count_padding(after);
    return after;
}

struct advice *ordering_advise(const struct record *record, const struct options *options,
                               const GArray *precedences, Scratch *scratch)
{
    size_t count = MAX(record->member_count, record->fit.rules ? record->fit.type.member_count : 0);
    struct advice *advice = SCRATCH_NEW(scratch, struct advice, 1);
    advice->order = scratch_keep(scratch, new_order(count));
    advice->best = (snug_reordering){.size = record->layout.size, .proven = true};
    /* No order changes the alignment, so less padding than that cannot be won. */
    bool is_tight = !record->hides_head && !record->hides_tail &&
                    record->layout.padding_bits < 8 * record->layout.align;
    if (record->member_count - record->base_count < 2 || (record->unsupported && is_tight))
        return advice;
    if (record->unsupported)
        return nullptr;

    struct search search = {
        &record->fit, {.effort = options->search.effort}, count, record->member_count, precedences};
    if (!record->is_inner)
        search.options = options->search;
    search.options.keep_first = MIN(search.options.keep_first + record->base_count, count);
    search.options.keep_last =
        MIN(MAX(search.options.keep_last, is_open_ended(record)) + count - record->member_count,
            count - search.options.keep_first);

    /* Where the pack value is uncertain, the minimum is proven only if it does not matter. */
    snug_type tightest = record->fit.type;
    tightest.pack = record->fit.least_pack;
    snug_reordering least = {.size = UINT64_MAX};
    if (tightest.pack != record->fit.type.pack)
        snug_reorder(record->fit.rules, &tightest, &search.options, &least, advice->order, nullptr);
    if (!solve(&search, &advice->best, advice->order))
        return nullptr;
    advice->best.proven &= least.size >= advice->best.size && (!record->fit.is_loose || is_tight);
    if (!advice->best.moved)
        advice->best.size = record->layout.size;
    spare_last_array(search, advice);
    if (advice->best.moved)
        advice->after = rearrange(&search, record, advice->order, scratch);
    return advice;
}
