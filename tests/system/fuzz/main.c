/* A libFuzzer target. Each three bytes are one call to the heap, an arena, a pool or a zone, which
 * share the heap's memory, so a fault in one shows in the others' blocks too. */
#include "region/zone_model.h"
#include "support/model.h"
#include "support/support.h"
#include "system/fuzz/fuzz.h"

#include <snug.h>

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t length)
{
    if (length == 0)
        return 0;
    struct model heap = {.largest = (size_t)256 << input[0] % 19};
    for (size_t at = 1; at + 3 <= length; at += 3) {
        uint64_t choice = (uint64_t)input[at] << 16 | snug_load_u16(input + at + 1);
        if (input[at] < 96)
            model_step(&heap, choice);
        else if (input[at] < 152)
            arena_model_step(choice);
        else if (input[at] < 192)
            pool_model_step(choice);
        else
            zone_model_step(choice);
    }
    REQUIRE(snug_check());
    arena_model_clear();
    pool_model_clear();
    zone_model_clear();
    REQUIRE(snug_stats().live_bytes == heap.live_bytes);
    model_clear(&heap);
    /* So that an input does about the same when it is replayed alone. */
    snug_trim();
    return 0;
}
