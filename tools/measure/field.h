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

/* Enters [NAME=]LIBRARY, or ends the program with a message that names `option` and the cause. */
void field_add_library(struct field *field, const char *option, const char *argument);

/* Enters the snug that belongs with this program. A `min_align` other than 0 shows in its name. */
void field_add_snug(struct field *field, size_t min_align);

#endif
