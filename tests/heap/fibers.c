/* Inlined calls in a fiber that changes thread. */
#define SNUG_INLINE
#include "support/support.h"

#include <criterion/criterion.h>
#include <snug.h>
#include <ucontext.h>

struct node {
    char bytes[64];
};

static ucontext_t fiber, carrier;
static struct node *volatile fibers_block;

/* The compiler cannot see that this changes the thread. */
static void (*volatile yield)(void);

static void switch_to_carrier(void)
{
    swapcontext(&fiber, &carrier);
}

static void allocate_for_ever(void)
{
    for (;;) {
        SNUG_DELETE(fibers_block = SNUG_NEW(struct node));
        yield();
    }
}

/* The fiber must get the block that is on top of this thread's cache. */
static void *carry(void *argument)
{
    void *top = nullptr;
    for (int i = 0; i < 4; i++)
        snug_free(top = snug_malloc(sizeof(struct node)));
    swapcontext(&carrier, &fiber);
    REQUIRE(fibers_block == top);
    return argument;
}

Test(fibers, use_the_cache_of_the_thread_that_carries_them)
{
    static char stack[256 * KIB];
    yield = switch_to_carrier;
    getcontext(&fiber);
    fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&fiber, allocate_for_ever, 0);
    for (int round = 0; round < 10; round++) {
        carry(nullptr);
        thread_join(thread_start(carry, nullptr));
    }
}
