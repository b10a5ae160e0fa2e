/* Which frames may be huge pages. The heap's memory refuses them, but for the last few ranges that
 * were allowed them. A huge page outlives that advice, and taking it back rejoins the mappings and
 * keeps the kernel from refilling what is later released. Call with no lock held, except as noted.
 */
#ifndef SNUG_HUGE_H
#define SNUG_HUGE_H

#include "heap/records/units.h"

/* For a taken range. */
void huge_allow(uintptr_t start, uintptr_t end);

/* For a taken range that is about to be released or moved. If it could hold a huge page, this also
 * takes back any advice that the program left there. */
void huge_withdraw(uintptr_t start, uintptr_t end);

/* Under the page lock: notes that a range of the free span from `low` to `high` was released. */
void huge_note_release(uintptr_t start, uintptr_t end, uintptr_t low, uintptr_t high);

/* Splits one huge page that was released in part, so that the part is really back with the system.
 * False if there is none. It takes a third of a millisecond, and so is put off: the rest of the
 * page is often released soon after. */
bool huge_split_one(void);

/* Under the page lock: the bytes of clean pages that await huge_split_one. */
size_t huge_torn_bytes(void);

#endif
