#include "malloc/loaded.h"

#include <link.h>
#include <string.h>

#ifndef __GLIBC__
extern ElfW(Dyn) _DYNAMIC[];
#endif

/* A static program has none. */
#pragma weak _DYNAMIC

struct symbol_table {
    const ElfW(Sym) * symbols;
    const char *names;
    const uint16_t *versions; /* or NULL */
    const uint32_t *gnu_hash; /* one of the two may be NULL */
    const uint32_t *sysv_hash;
};

struct search {
    const char *name;
    const char *companion;
    bool is_past_this_object;
    any_function found;
};

static const ElfW(Dyn) * dynamic_section(const struct dl_phdr_info *object)
{
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            return (const ElfW(Dyn) *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    return nullptr;
}

/* glibc relocates these addresses where the section is writable, and musl never does. */
static const void *dynamic_address(const ElfW(Dyn) * entry, uintptr_t base, long tag)
{
    for (; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return (const void *)(entry->d_un.d_ptr + (entry->d_un.d_ptr < base ? base : 0));
    return nullptr;
}

static bool is_definition(const struct symbol_table *table, uint32_t index, const char *name)
{
    const uint16_t old_version = 0x8000;
    const ElfW(Sym) *symbol = &table->symbols[index];
    return symbol->st_shndx != SHN_UNDEF && ELF32_ST_TYPE(symbol->st_info) == STT_FUNC &&
           !(table->versions && table->versions[index] & old_version) &&
           strcmp(table->names + symbol->st_name, name) == 0;
}

/* The table is a header, a Bloom filter, buckets, and chains that each end in an odd word. */
static uint32_t find_by_gnu_hash(const struct symbol_table *table, const char *name)
{
    const uint32_t *header = table->gnu_hash;
    uint32_t bucket_count = header[0], first_hashed = header[1], filter_words = header[2];
    const uint32_t *buckets = header + 4 + filter_words * (sizeof(ElfW(Addr)) / sizeof *header);
    const uint32_t *chains = buckets + bucket_count;

    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    for (uint32_t index = buckets[hash % bucket_count]; index != STN_UNDEF; index++) {
        if (is_definition(table, index, name))
            return index;
        if (chains[index - first_hashed] & 1)
            break;
    }
    return STN_UNDEF;
}

static uint32_t find_symbol(const struct symbol_table *table, const char *name)
{
    if (table->gnu_hash)
        return find_by_gnu_hash(table, name);
    uint32_t count = table->sysv_hash ? table->sysv_hash[1] : 0;
    for (uint32_t index = 1; index < count; index++)
        if (is_definition(table, index, name))
            return index;
    return STN_UNDEF;
}

static int search_object(struct dl_phdr_info *object, [[maybe_unused]] size_t size, void *argument)
{
    struct search *search = argument;
    const ElfW(Dyn) *dynamic = dynamic_section(object);
    if (dynamic == _DYNAMIC) {
        search->is_past_this_object = true;
        return false;
    }
    uintptr_t base = object->dlpi_addr;
    const struct symbol_table table = {
        .symbols = dynamic_address(dynamic, base, DT_SYMTAB),
        .names = dynamic_address(dynamic, base, DT_STRTAB),
        .versions = dynamic_address(dynamic, base, DT_VERSYM),
        .gnu_hash = dynamic_address(dynamic, base, DT_GNU_HASH),
        .sysv_hash = dynamic_address(dynamic, base, DT_HASH),
    };
    uint32_t index = table.symbols && table.names ? find_symbol(&table, search->name) : STN_UNDEF;
    if (index == STN_UNDEF || (search->companion && !find_symbol(&table, search->companion)))
        return false;
    if (search->is_past_this_object || !search->found)
        search->found = (any_function)(base + table.symbols[index].st_value);
    return search->is_past_this_object;
}

any_function loaded_function(const char *name, const char *companion)
{
    struct search search = {.name = name, .companion = companion};
    dl_iterate_phdr(search_object, &search);
    return search.found;
}
