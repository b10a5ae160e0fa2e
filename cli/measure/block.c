#include "measure/block.h"

#include "measure/artifact.h"
#include "measure/text.h"

#include <stdlib.h>

char *block_label(struct block block)
{
    char *size = text_bytes(block.size), *align = text_bytes(block.align);
    char *label = text_format("%s at %s", size, align);
    free(size);
    free(align);
    return label;
}

static struct result *race_probe(const char *mode, struct block block, const char *total,
                                 const struct contenders *contenders, size_t repeats)
{
    char *probe = artifact_require(ARTIFACT_PROBE), *label = block_label(block);
    char *align = text_format("%zu", block.align), *size = text_format("%zu", block.size);
    const char *argv[] = {probe, mode, align, size, total, nullptr};
    struct result *results =
        race_run(label, &(struct trial){.argv = argv, .timeout = 60}, contenders, repeats);
    free(probe);
    free(label);
    free(align);
    free(size);
    return results;
}

struct result *block_race_footprint(struct block block, size_t total_bytes,
                                    const struct contenders *contenders)
{
    char *total = text_format("%zu", total_bytes);
    struct result *results = race_probe("footprint", block, total, contenders, 1);
    free(total);
    return results;
}

struct result *block_race_time(struct block block, const struct contenders *contenders,
                               size_t repeats)
{
    return race_probe("time", block, nullptr, contenders, repeats);
}
