// The entry points that only C++ can name.
#include "workloads/entry.h"

#include <new>

ENTRY_FUNCTIONS(unsized, operator new(request.size), operator delete(block))
ENTRY_FUNCTIONS(
    sized, operator new(request.size), operator delete(block, entry_request_of(block).size))
ENTRY_FUNCTIONS(aligned, operator new(request.size, std::align_val_t{request.align}),
                         operator delete(block, entry_request_of(block).size,
                                         std::align_val_t{entry_request_of(block).align}))

const struct entry entry_operators[] = {
    ENTRY("new", PLAIN, unsized),
    ENTRY("sized-delete", PLAIN, sized),
    ENTRY("aligned-new", ALIGNED, aligned),
};
