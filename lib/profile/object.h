/* The loaded file that holds an address. From glibc 2.35 this takes no lock, so it cannot deadlock
 * with the dynamic linker or after a fork. */
#ifndef SNUG_OBJECT_H
#define SNUG_OBJECT_H

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>
#include <stdint.h>

#ifdef DLFO_STRUCT_HAS_EH_DBASE
#define OBJECT_TAKES_NO_LOCK 1
#else
#define OBJECT_TAKES_NO_LOCK 0
#endif

/* Its pointers last as long as it is loaded. */
struct loaded_object {
    uintptr_t bias;          /* an address in memory less the same one in the file */
    uintptr_t start, bytes;  /* the segment around the address */
    const char *name;        /* the dynamic linker's; NULL for the program */
    const uint8_t *build_id; /* NULL if it has none that the table can hold */
    size_t build_id_bytes;
    const ElfW(Phdr) * segments;
    size_t segment_count;
};

/* As dl_iterate_phdr, but it may skip the files that do not hold `address`. */
typedef int object_visitor(struct dl_phdr_info *file, size_t size, void *argument);
int object_iterate(uintptr_t address, object_visitor *visit, void *argument);

bool object_find(uintptr_t address, struct loaded_object *object);

/* Writes its absolute path into `path`, of PATH_MAX bytes. */
void object_path(const struct loaded_object *object, char *path);

#endif
