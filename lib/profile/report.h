/* The report of `snug run --report` and SNUG_REPORT: bytes asked for against bytes given. The
 * library prints it too, so this takes no memory and nothing but libc. */
#ifndef SNUG_REPORT_H
#define SNUG_REPORT_H

#include "profile/table.h"

enum { REPORT_BYTES = 1024 * 1024 }; /* holds a line for every alignment and size range */

struct report_subject {
    const char *name;
    uint32_t pid;           /* 0 for a tree of processes */
    uint64_t peak_resident; /* of the largest, what recording took included */
};

/* Writes the report of a table that has a histogram into `text`, of REPORT_BYTES, and returns its
 * length. The JSON is one line. */
size_t report_format(const struct profile_table *table, struct report_subject subject, bool is_json,
                     char *text);

#endif
