#include "profile/object.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <snug/align.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static void find_build_id(struct loaded_object *object, const ElfW(Phdr) * notes)
{
    size_t align = notes->p_align == 8 ? 8 : 4;
    uintptr_t next = object->bias + notes->p_vaddr, end = next + notes->p_memsz;
    while (next + sizeof(ElfW(Nhdr)) <= end) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)next;
        uintptr_t contents = SNUG_ALIGN_UP(align, (uintptr_t)(note + 1) + note->n_namesz);
        next = SNUG_ALIGN_UP(align, contents + note->n_descsz);
        if (next <= end && note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0) {
            object->build_id = (const uint8_t *)contents;
            object->build_id_bytes = note->n_descsz;
        }
    }
}

/* As dl_iterate_phdr's callback. The address to look for comes in the object's `start`. */
static int describe_if_holder(struct dl_phdr_info *file, size_t size, void *argument)
{
    (void)size;
    struct loaded_object *object = argument;
    const ElfW(Phdr) *segment = file->dlpi_phdr, *end = segment + file->dlpi_phnum;
    uintptr_t address = object->start - file->dlpi_addr;
    while (segment < end &&
           (segment->p_type != PT_LOAD || address - segment->p_vaddr >= segment->p_memsz))
        segment++;
    if (segment == end)
        return false;
    *object = (struct loaded_object){
        .bias = file->dlpi_addr,
        .start = file->dlpi_addr + segment->p_vaddr,
        .bytes = segment->p_memsz,
        .name = (uintptr_t)file->dlpi_phdr == getauxval(AT_PHDR) ? NULL : file->dlpi_name,
    };
    for (segment = file->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_NOTE)
            find_build_id(object, segment);
    return true;
}

#ifdef DLFO_STRUCT_HAS_EH_DBASE
/* A library's mapping starts with its ELF header. The program's may be in several parts. */
static bool search_objects(struct loaded_object *object)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)object->start, &found) != 0)
        return false;
    const ElfW(Ehdr) *header = found.dlfo_map_start;
    struct dl_phdr_info file = {.dlpi_addr = found.dlfo_link_map->l_addr,
                                .dlpi_name = found.dlfo_link_map->l_name};
    if (!*file.dlpi_name) {
        file.dlpi_phdr = (const ElfW(Phdr) *)getauxval(AT_PHDR);
        file.dlpi_phnum = (ElfW(Half))getauxval(AT_PHNUM);
    } else if (memcmp(header, ELFMAG, SELFMAG) == 0) {
        file.dlpi_phdr = (const ElfW(Phdr) *)((uintptr_t)header + header->e_phoff);
        file.dlpi_phnum = header->e_phnum;
    }
    return file.dlpi_phdr && describe_if_holder(&file, sizeof file, object);
}
#else
static bool search_objects(struct loaded_object *object)
{
    return dl_iterate_phdr(describe_if_holder, object);
}
#endif

bool object_find(uintptr_t address, struct loaded_object *object)
{
    *object = (struct loaded_object){.start = address};
    return search_objects(object);
}

void object_path(const struct loaded_object *object, char *path)
{
    if (!object->name) {
        ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
        path[length > 0 ? length : 0] = '\0';
        return;
    }
    size_t used = *object->name != '/' && getcwd(path, PATH_MAX) ? strlen(path) : 0;
    snprintf(path + used, PATH_MAX - used, "%s%s", used ? "/" : "", object->name);
}
