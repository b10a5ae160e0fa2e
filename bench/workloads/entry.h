/* The entry points by which a workload can allocate and free. */
#ifndef SNUG_ENTRY_H
#define SNUG_ENTRY_H

#include "measure/probe/churn.h"

#include <snug/api.h>

SNUG_BEGIN_DECLS

/* How much of a request an entry point heeds: the size, the alignment too, or neither. */
enum entry_kind { ENTRY_PLAIN, ENTRY_ALIGNED, ENTRY_TYPED };

enum { ENTRY_TYPE_BYTES = 64 }; /* the size and alignment of a typed entry point's blocks */

struct entry {
    const char *name;
    enum entry_kind kind;
    void *(*allocate)(struct request request);
    void (*release)(void *block);
    void (*churn)(struct churn *churn, unsigned steps); /* with both of those inlined */
};

extern const struct entry entry_operators[3]; /* C++'s new and delete */

/* NULL for an unknown name. Where snug is absent, a snug_ name gives its standard counterpart. */
const struct entry *entry_find(const char *name);

SNUG_END_DECLS

/* A block's first write is its own request: a sized free reads it, and so does the last check.
 * Every block therefore has at least this many bytes. */
enum { ENTRY_LEAST_SIZE = sizeof(struct request) };

static inline void *entry_stamp(void *block, struct request request)
{
    *(struct request *)block = request;
    return block;
}

static inline struct request entry_request_of(const void *block)
{
    return *(const struct request *)block;
}

/* Defines ID_allocate, ID_release and ID_churn from two expressions, over `request` and `block`. */
#define ENTRY_FUNCTIONS(id, allocation, release)                                                   \
    static inline void *id##_allocate(struct request request)                                      \
    {                                                                                              \
        return entry_stamp(allocation, request);                                                   \
    }                                                                                              \
    static inline void id##_release(void *block)                                                   \
    {                                                                                              \
        release;                                                                                   \
    }                                                                                              \
    static inline void *id##_replace(void *block, struct request request)                          \
    {                                                                                              \
        id##_release(block);                                                                       \
        return id##_allocate(request);                                                             \
    }                                                                                              \
    static void id##_churn(struct churn *churn, unsigned steps)                                    \
    {                                                                                              \
        churn_steps(churn, steps, id##_replace);                                                   \
    }

/* clang-format off */
#define ENTRY(name, kind, id) {name, ENTRY_##kind, id##_allocate, id##_release, id##_churn}
/* clang-format on */

#endif
