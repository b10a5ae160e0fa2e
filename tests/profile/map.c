#include "profile/map.h"
#include "support/support.h"

#include <criterion/criterion.h>

Test(map, agrees_with_an_array)
{
    enum { KEYS = 3000, STEPS = 100000 };
    static uint64_t model[KEYS];
    struct pair {
        uint64_t key, value;
    };
    struct profile_map map = {.entry_bytes = sizeof(struct pair)};
    uint64_t seed = 1;
    size_t count = 0;
    for (uint64_t step = 1; step <= STEPS; step++) {
        size_t index = random_below(&seed, KEYS);
        struct pair pair = {4096 * (index + 1), step};
        struct pair *found = profile_map_find(&map, pair.key);
        REQUIRE((found ? found->value : 0) == model[index]);
        if (found)
            profile_map_remove(&map, found);
        else
            REQUIRE(profile_map_add(&map, &pair));
        model[index] = found ? 0 : step;
        count += found ? SIZE_MAX : 1;
    }
    for (void *entry = nullptr; (entry = profile_map_next(&map, entry));)
        count--;
    cr_assert_eq(count, 0);
    profile_map_clear(&map);
    cr_assert_null(profile_map_find(&map, 4096));
}
