/* The debug information of an ELF or COFF file, or of each member of an archive. */
#ifndef LAYOUT_OBJECT_H
#define LAYOUT_OBJECT_H

#include <elfutils/libdw.h>
#include <glib.h>
#include <snug/layout.h>

struct object {
    Dwarf *dwarf;
    const char *target; /* going by the file's header alone, as `rules` do */
    const snug_target *rules;
    bool is_big_endian;
};

/* Whether the file is one of those. */
bool object_is_at(const char *path);

/* Calls `visit` on each object that has debug information. Returns what went wrong, or NULL. */
typedef void object_visitor(const struct object *object, void *data);
const char *object_visit(const char *path, object_visitor *visit, void *data);

#endif
