/* Giving free pages back to the system, from the highest address down. System calls are
 * made between holds of the page lock. Call with no lock held. */
#ifndef SNUG_RELEASE_H
#define SNUG_RELEASE_H

#include "heap/records/span.h"

enum release_kind {
    RELEASE_DIRTY,
    RELEASE_HELD,
    /* Held pages stay dirty, and the kernel may take those that fill a frame. Offering less than a
     * frame would break up its huge page. */
    RELEASE_OFFER,
};

/* A sweep down the address space. It passes over what the system will not take. */
struct sweep {
    enum release_kind kind;
    uintptr_t below;      /* start with UINTPTR_MAX; 0 at the end */
    size_t bytes;         /* given back so far */
    uintptr_t kept_frame; /* the last that was left whole; it may have many free spans */
    bool cannot_unmap;
};

/* Gives back up to about `bytes`, rounded out to frames. */
void release_next(struct sweep *sweep, size_t bytes);

/* Unmaps the long clean spans; or in a shortage, all that the limit on mappings allows. */
void release_addresses(bool is_shortage);

/* Gives back the memory of descriptors that are no longer needed. */
void release_descriptors(void);

#endif
