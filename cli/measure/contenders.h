/* The contenders in a race. Each has been seen to own malloc before it is entered. */
#ifndef SNUG_CONTENDERS_H
#define SNUG_CONTENDERS_H

#include "measure/trial.h"

enum { CONTENDER_LIMIT = 32 };

struct contenders {
    size_t count;
    struct contender list[CONTENDER_LIMIT];
};

/* Enters a packaged allocator: glibc, jemalloc, gperftools or mimalloc. False if it is not
 * installed; another name ends the program. */
bool contenders_add_packaged(struct contenders *contenders, const char *name);

/* Enters every packaged allocator that is installed, glibc first. */
void contenders_add_all_packaged(struct contenders *contenders);

/* The arguments of --vs, each [NAME=]LIBRARY, kept until the contenders before them are entered. */
struct library_list {
    size_t count;
    const char *arguments[CONTENDER_LIMIT];
};

void library_list_add(struct library_list *libraries, const char *argument);

/* Enters them all, or ends the program with a message that names the one at fault. */
void contenders_add_libraries(struct contenders *contenders, const struct library_list *libraries);

/* Enters the snug that belongs with this program. A `min_align` other than 0 shows in its name. */
void contenders_add_snug(struct contenders *contenders, size_t min_align);

#endif
