/* The contenders in a race. Each has been seen to own malloc before it is entered. */
#ifndef SNUG_FIELD_H
#define SNUG_FIELD_H

#include "measure/trial.h"

enum { FIELD_LIMIT = 32 };

struct field {
    size_t count;
    struct contender contenders[FIELD_LIMIT];
};

/* Enters a packaged allocator: glibc, jemalloc, gperftools or mimalloc. False if it is not
 * installed; another name ends the program. */
bool field_add_packaged(struct field *field, const char *name);

/* Enters every packaged allocator that is installed, glibc first. */
void field_add_all_packaged(struct field *field);

/* The arguments of --vs, each [NAME=]LIBRARY, kept until the contenders before them are entered. */
struct guests {
    size_t count;
    const char *arguments[FIELD_LIMIT];
};

void guests_add(struct guests *guests, const char *argument);

/* Enters them all, or ends the program with a message that names the one at fault. */
void field_add_guests(struct field *field, const struct guests *guests);

/* Enters the snug that belongs with this program. A `min_align` other than 0 shows in its name. */
void field_add_snug(struct field *field, size_t min_align);

#endif
