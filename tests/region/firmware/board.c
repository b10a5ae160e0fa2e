/* The least that starts main on an emulated Cortex-M, and tells the emulator how it ended. */
#include <stdint.h>

extern char stack_top[];
int main(void);

enum { FAULT_STATUS = 255 };

/* The emulator finds the arguments in r0 and r1, where the calling convention has put them. */
__attribute__((naked)) static void semihost(__attribute__((unused)) uint32_t operation,
                                            __attribute__((unused)) const uint32_t *arguments)
{
    __asm__("bkpt 0xab");
}

static void finish(int status)
{
    enum { SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };
    semihost(SYS_EXIT_EXTENDED, (const uint32_t[]){APPLICATION_EXIT, (uint32_t)status});
}

static void start(void)
{
    finish(main());
}

static void fault(void)
{
    finish(FAULT_STATUS);
}

__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*reset)(void), (*nmi)(void), (*hard_fault)(void);
} vectors = {stack_top, start, fault, fault};
