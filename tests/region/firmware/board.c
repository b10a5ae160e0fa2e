/* The least that starts main on an emulated Cortex-M, and tells the emulator how it ended. */
#include <stdint.h>

extern char stack_top[];
int main(void);

enum { FAULT_STATUS = 255 };

static _Noreturn void finish(int status)
{
    enum { SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };
    const uint32_t arguments[] = {APPLICATION_EXIT, (uint32_t)status};
    for (;;)
        __asm__ volatile("mov r1, %0; movs r0, %1; bkpt 0xab"
                         :
                         : "r"(arguments), "i"(SYS_EXIT_EXTENDED)
                         : "r0", "r1", "memory");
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
