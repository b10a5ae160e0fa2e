/* Adds one process's records to a table, each only once. For one thread at a time. */
#ifndef SNUG_WRITER_H
#define SNUG_WRITER_H

#include "profile/map.h"
#include "profile/object.h"
#include "profile/table.h"

struct table_writer {
    struct profile_table *table;     /* NULL if a fork lost it */
    struct profile_process *process; /* NULL until it has enrolled, or if there was no room */
    struct profile_map index;        /* of the sites and modules */
    uint32_t min_align;
    bool has_enrolled;
    /* A child needs these as they were at the fork, when the parent has moved on. */
    uint32_t newest_site, end;
};

struct call_stack {
    size_t depth;
    struct profile_frame frames[PROFILE_MOST_FRAMES];
};

struct table_writer writer_start(struct profile_table *table, size_t min_align);

/* Adds the process's record unless that is done. False if it has none. */
bool writer_enrol(struct table_writer *writer);

/* A table that is filling up takes shorter stacks, so that a late leak still gets a name. */
size_t writer_allowed_depth(struct table_writer *writer);

/* For a process that has a record. Each returns an offset, or 0 if there is no room. */
uint32_t writer_module(struct table_writer *writer, const struct loaded_object *object);
uint32_t writer_site(struct table_writer *writer, const struct call_stack *stack, size_t align);

/* For the child of a fork. True if it has its parent's sites, at the same offsets and with no
 * figures; else it starts with none. */
bool writer_leave_parent(struct table_writer *writer);

#endif
