#include "profile/table.h"
#include "support/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

Test(table, refuses_a_record_once_it_is_full)
{
    struct profile_table *table =
        profile_table_create((struct profile_options){.interval = 1}, nullptr);
    size_t records = 0;
    while (profile_table_append(table, KIB))
        records++;
    cr_assert_eq(records, (table->bytes - sizeof *table) / KIB);
    cr_assert(table->has_overflowed);
}

/* A program can scribble on its table. Small words make most of the links lead somewhere. */
Test(table, stays_inside_a_damaged_one)
{
    enum { BYTES = 2048, ROUNDS = 300 };
    uint64_t seed = 1;
    size_t sites = 0;
    uint32_t *words = malloc(BYTES);
    struct profile_table *table = (struct profile_table *)words;
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < BYTES / sizeof *words; i++)
            words[i] = 8 * (uint32_t)random_size(&seed, BYTES / 4);
        table->bytes = BYTES;
        for (const struct profile_process *process = nullptr;
             (process = profile_next_process(table, process));) {
            for (const struct profile_site *site = nullptr;
                 (site = profile_next_site(table, process, site)); sites++) {
                REQUIRE((const char *)(site->frames + site->depth) <= (char *)table + BYTES);
                const struct profile_module *module =
                    site->depth ? profile_module_of(table, site->frames[0]) : nullptr;
                REQUIRE(!module || strchr(module->path, '\0') < (char *)table + BYTES);
            }
        }
    }
    free(words);
    cr_assert_gt(sites, 10);
}
