#include "profile/object.h"

#include "profile/table.h"

#include <limits.h>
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
            note->n_descsz - 1 < PROFILE_LONGEST_BUILD_ID &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0) {
            object->build_id = (const uint8_t *)contents;
            object->build_id_bytes = note->n_descsz;
        }
    }
}

/* As dl_iterate_phdr's callback. The address to look for comes in the object's `start`. */
static int describe_if_holder(struct dl_phdr_info *file, [[maybe_unused]] size_t size,
                              void *argument)
{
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
        .name = (uintptr_t)file->dlpi_phdr == getauxval(AT_PHDR) ? nullptr : file->dlpi_name,
        .segments = file->dlpi_phdr,
        .segment_count = file->dlpi_phnum,
    };
    for (segment = file->dlpi_phdr; segment < end; segment++)
        if (segment->p_type == PT_NOTE)
            find_build_id(object, segment);
    return true;
}

#if OBJECT_TAKES_NO_LOCK
/* A library's mapping starts with its ELF header. The program's may be in several parts. */
int object_iterate(uintptr_t address, object_visitor *visit, void *argument)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return 0;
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
    /* Without the counts of loads, libgcc leaves alone a cache that only the lock protects. */
    return file.dlpi_phdr ? visit(&file, offsetof(struct dl_phdr_info, dlpi_adds), argument) : 0;
}
#else
int object_iterate([[maybe_unused]] uintptr_t address, object_visitor *visit, void *argument)
{
    return dl_iterate_phdr(visit, argument);
}
#endif

bool object_find(uintptr_t address, struct loaded_object *object)
{
    *object = (struct loaded_object){.start = address};
    return object_iterate(address, describe_if_holder, object);
}

void object_path(const struct loaded_object *object, char *path)
{
    if (!object->name) {
        ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
        path[length > 0 ? length : 0] = '\0';
        return;
    }
    /* NOLINTBEGIN(clang-analyzer-core.NonNullParamChecker): it lets getcwd return any address */
    size_t used = *object->name != '/' && getcwd(path, PATH_MAX) ? strlen(path) : 0;
    snprintf(path + used, PATH_MAX - used, "%s%s", used ? "/" : "", object->name);
    /* NOLINTEND(clang-analyzer-core.NonNullParamChecker) */
}
