#include "heap/pages/tree.h"

enum { LOWER, HIGHER };

/* How many spans a search may find long enough but unsuitable, before it gives up. */
enum { MOST_MISFITS = 32 };

struct summary {
    size_t longest;
    size_t aligned_pieces;
    size_t marks;
};

static uint32_t priority_of(const struct span *span)
{
    uint32_t hash = (uint32_t)((uintptr_t)span / sizeof *span) * 0x9e3779b1U;
    return (hash ^ hash >> 15) * 0x85ebca6bU;
}

/* The largest such piece starts or ends at the span's most aligned address. */
static size_t largest_aligned_piece(const struct span *span)
{
    uintptr_t start = span_start(span);
    uintptr_t end = span_end(span);
    uintptr_t pivot = end & SIZE_MAX << highest_bit((start - 1) ^ end);
    return (size_t)1 << highest_bit((pivot - start) | (end - pivot));
}

static size_t marks_of(const struct span *span)
{
    return (size_t)(span->marked_bytes[PAGE_DIRTY] > 0) << PAGE_DIRTY |
           (size_t)(span->marked_bytes[PAGE_HELD] > 0) << PAGE_HELD;
}

static inline struct summary summarise(const struct span *span)
{
    static const struct span none;
    const struct span *lower = span->child[LOWER] ? span->child[LOWER] : &none;
    const struct span *higher = span->child[HIGHER] ? span->child[HIGHER] : &none;
    return (struct summary){
        max_size(span->bytes, max_size(lower->longest, higher->longest)),
        largest_aligned_piece(span) | lower->aligned_pieces | higher->aligned_pieces,
        marks_of(span) | lower->marks | higher->marks,
    };
}

static bool has_summary(const struct span *span, struct summary summary)
{
    return !((span->longest ^ summary.longest) | (span->aligned_pieces ^ summary.aligned_pieces) |
             (span->marks ^ summary.marks));
}

/* Returns whether anything changed. */
static inline bool update_summary(struct span *span)
{
    struct summary summary = summarise(span);
    bool changed = !has_summary(span, summary);
    span->longest = summary.longest;
    span->aligned_pieces = summary.aligned_pieces;
    span->marks = summary.marks;
    return changed;
}

void tree_refresh(struct span *span)
{
    while (span && update_summary(span))
        span = span->parent;
}

static size_t side_of(const struct span *span)
{
    return span->parent->child[HIGHER] == span;
}

static void replace_node(struct tree *tree, const struct span *old, struct span *span)
{
    *(old->parent ? &old->parent->child[side_of(old)] : &tree->root) = span;
    if (span)
        span->parent = old->parent;
}

static void rotate_up(struct tree *tree, struct span *span)
{
    struct span *parent = span->parent;
    size_t side = side_of(span);
    replace_node(tree, parent, span);
    parent->child[side] = span->child[!side];
    if (parent->child[side])
        parent->child[side]->parent = parent;
    span->child[!side] = parent;
    parent->parent = span;
    update_summary(parent);
    update_summary(span);
}

void tree_insert(struct tree *tree, struct span *span)
{
    struct span **place = &tree->root;
    struct span *parent = nullptr;
    while (*place) {
        parent = *place;
        place = &parent->child[span->first_page > parent->first_page];
    }
    *place = span;
    span->parent = parent;
    span->child[LOWER] = span->child[HIGHER] = nullptr;
    update_summary(span);
    while (span->parent && priority_of(span) > priority_of(span->parent))
        rotate_up(tree, span);
    tree_refresh(span->parent);
}

void tree_remove(struct tree *tree, struct span *span)
{
    struct span **child = span->child;
    while (child[LOWER] && child[HIGHER])
        rotate_up(tree, child[priority_of(child[HIGHER]) > priority_of(child[LOWER])]);
    replace_node(tree, span, child[LOWER] ? child[LOWER] : child[HIGHER]);
    tree_refresh(span->parent);
}

struct search {
    size_t align, bytes, marks;
    bool (*test)(const struct span *, void *);
    void *context;
    int misfits;
};

static struct span *first_fit_under(struct span *span, struct search *search)
{
    size_t bytes = search->bytes;
    size_t piece = min_size(search->align, (size_t)1 << highest_bit(bytes));
    for (; span && span->longest >= bytes && span->aligned_pieces >= piece &&
           (span->marks & search->marks) == search->marks;
         span = span->child[HIGHER]) {
        struct span *lower = first_fit_under(span->child[LOWER], search);
        if (lower || search->misfits == MOST_MISFITS)
            return lower;
        if (span->bytes >= bytes) {
            if (span->bytes - bytes >= snug_padding(search->align, span_start(span)) &&
                (!search->test || search->test(span, search->context)))
                return span;
            search->misfits++;
        }
    }
    return nullptr;
}

static struct span *first_as_long_as(struct span *span, size_t bytes)
{
    if (!span || span->longest < bytes)
        return nullptr;
    for (;;) {
        struct span *lower = span->child[LOWER];
        if (lower && lower->longest >= bytes)
            span = lower;
        else if (span->bytes >= bytes)
            return span;
        else
            span = span->child[HIGHER];
    }
}

struct span *tree_first_fit(const struct tree *tree, size_t align, size_t bytes)
{
    struct span *span =
        align > PAGE ? first_fit_under(tree->root, &(struct search){.align = align, .bytes = bytes})
                     : nullptr;
    return span ? span : first_as_long_as(tree->root, bytes + align - PAGE);
}

struct span *tree_first_dirty(const struct tree *tree, size_t align, size_t bytes,
                              bool (*test)(const struct span *, void *), void *context)
{
    return first_fit_under(tree->root,
                           &(struct search){align, bytes, 1 << PAGE_DIRTY, test, context, 0});
}

static struct span *last_under(struct span *span, uintptr_t limit, size_t bytes, size_t marks)
{
    for (; span && span->longest >= bytes && (span->marks & marks) == marks;
         span = span->child[LOWER]) {
        if (span_start(span) >= limit)
            continue;
        struct span *higher = last_under(span->child[HIGHER], limit, bytes, marks);
        if (higher || (span->bytes >= bytes && (marks_of(span) & marks) == marks))
            return higher ? higher : span;
    }
    return nullptr;
}

struct span *tree_last(const struct tree *tree, uintptr_t limit, size_t bytes, size_t marks)
{
    return last_under(tree->root, limit, bytes, marks);
}

bool tree_is_sound_at(const struct span *span)
{
    for (size_t side = LOWER; side <= HIGHER; side++) {
        const struct span *child = span->child[side];
        if (child && (child->parent != span || (child->first_page > span->first_page) != side))
            return false;
    }
    return has_summary(span, summarise(span));
}
