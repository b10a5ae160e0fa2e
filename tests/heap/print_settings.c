/* Shows environment.sh what the environment did to the heap.
 *
 *   print-settings align      the alignment that every kind of block turned out to have
 *   print-settings sparse     whether huge pages are wanted for a large, untouched block
 *   print-settings dense      the KiB of huge pages under many small blocks
 *   print-settings kept       roughly the MiB that stay resident after a large block is freed */
#include "support/support.h"
#include "support/usage.h"

#include <snug.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uintptr_t address_bits;

static void *noted(void *block)
{
    REQUIRE(block != nullptr);
    address_bits |= (uintptr_t)block;
    return block;
}

static void print_alignment(void)
{
    for (size_t size = 1; size <= 8 * MIB; size += 1 + size / 3) {
        void *blocks[] = {
            noted(malloc(size)),
            noted(calloc(size, 1)),
            noted(aligned_alloc(8, size)),
            noted(snug_aligned_calloc(16, 1, size)),
            noted(realloc(malloc(1), size)),
            noted(realloc(malloc(3 * size), size)),
            noted(snug_aligned_realloc(malloc(size), 16, 2 * size)),
            noted(SNUG_NEW(char)),
        };
        REQUIRE(snug_size(blocks[0]) == snug_good_size(size), "%zu", size);
        REQUIRE(snug_size(blocks[2]) == snug_aligned_good_size(8, size), "%zu", size);
        for (size_t i = 0; i < COUNT(blocks); i++)
            free(blocks[i]);
    }
    free(noted(realloc(noted(realloc(malloc(40 * MIB), 100 * MIB)), 300 * MIB)));
    REQUIRE(snug_alignment_of(address_bits) == snug_good_size(1) && snug_check());
    printf("%zu\n", snug_good_size(1));
}

static void print_huge_page_advice(void)
{
    /* The first gets what the system prefers. */
    noted(snug_malloc(64 * MIB));
    uintptr_t middle = (uintptr_t)snug_malloc(64 * MIB) + 32 * MIB;
    FILE *maps = fopen("/proc/self/smaps", "r");
    REQUIRE(maps != nullptr);
    bool inside = false;
    for (char line[512]; fgets(line, sizeof line, maps);) {
        char *rest;
        uintptr_t start = strtoul(line, &rest, 16);
        if (*rest == '-')
            inside = start <= middle && middle < strtoul(rest + 1, nullptr, 16);
        else if (inside && strncmp(line, "VmFlags:", 8) == 0)
            puts(strstr(line, " hg") ? "wanted" : strstr(line, " nh") ? "refused" : "unsaid");
    }
    fclose(maps);
}

static void print_huge_page_use(void)
{
    for (size_t bytes = 0; bytes < 64 * MIB; bytes += 256)
        memset(snug_malloc(256), 1, 256);
    FILE *totals = fopen("/proc/self/smaps_rollup", "r");
    REQUIRE(totals != nullptr);
    for (char line[512]; fgets(line, sizeof line, totals);)
        if (strncmp(line, "AnonHugePages:", 14) == 0)
            printf("%lu\n", strtoul(line + 14, nullptr, 10));
    fclose(totals);
}

static void print_kept(void)
{
    free(memset(malloc(200 * MIB), 1, 200 * MIB));
    printf("%zu\n", usage_resident() / (8 * MIB) * 8);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 2);
    if (strcmp(argv[1], "align") == 0)
        print_alignment();
    else if (strcmp(argv[1], "sparse") == 0)
        print_huge_page_advice();
    else if (strcmp(argv[1], "kept") == 0)
        print_kept();
    else
        print_huge_page_use();
    return 0;
}
