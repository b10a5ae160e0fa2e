/* The loaded file that holds an address. From glibc 2.35 this takes no lock, so it cannot deadlock
 * with the dynamic linker or after a fork. */
#ifndef SNUG_OBJECT_H
#define SNUG_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its pointers last as long as it is loaded. */
struct loaded_object {
    uintptr_t bias;         /* an address in memory less the same one in the file */
    uintptr_t start, bytes; /* the segment around the address */
    const char *name;       /* the dynamic linker's; NULL for the program */
    const uint8_t *build_id;
    size_t build_id_bytes;
};

bool object_find(uintptr_t address, struct loaded_object *object);

/* Writes its absolute path into `path`, of PATH_MAX bytes. */
void object_path(const struct loaded_object *object, char *path);

#endif
