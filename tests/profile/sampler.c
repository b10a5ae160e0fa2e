#include "profile/sampler.h"
#include "support/support.h"

#include <criterion/criterion.h>

enum { INTERVAL = 4096 };

/* Of 2%, which is six standard deviations or more in each test below. */
static void expect_near(uint64_t estimate, uint64_t truth)
{
    cr_expect(estimate > truth - truth / 50 && estimate < truth + truth / 50, "%llu for %llu",
              (unsigned long long)estimate, (unsigned long long)truth);
}

/* A sampler that counted to a fixed number would meet the same block of the cycle every time. */
Test(sampler, has_no_bias_on_a_cycle_as_long_as_the_interval)
{
    enum { CYCLES = 400000 };
    static const size_t sizes[] = {1024, 2048, 1024};
    static struct sampler sampler;
    uint64_t estimates[COUNT(sizes)] = {};
    for (size_t cycle = 0; cycle < CYCLES; cycle++)
        for (size_t i = 0; i < COUNT(sizes); i++)
            estimates[i] += sampler_draw(&sampler, 0, sizes[i], INTERVAL);
    for (size_t i = 0; i < COUNT(sizes); i++)
        expect_near(estimates[i], CYCLES);
}

/* As when each of many threads allocates once. */
Test(sampler, has_no_bias_on_the_first_block_of_a_stream)
{
    enum { STREAMS = 400000 };
    static struct sampler sampler;
    for (size_t size = 1000; size < INTERVAL; size += 1500) {
        uint64_t estimate = 0;
        for (size_t i = 0; i < STREAMS; i++) {
            sampler.before_point[0] = sampler.after_point[0] = 0;
            estimate += sampler_draw(&sampler, 0, size, INTERVAL);
        }
        expect_near(estimate, STREAMS);
    }
}
