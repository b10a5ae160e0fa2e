/* Preloaded under qemu-arm. With a 32-bit guest, QEMU 7.2 takes away the old range of an mremap
 * that has failed, so there every mremap is refused before the emulator sees it. */
#include <errno.h>
#include <sys/mman.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
void *mremap([[maybe_unused]] void *start, [[maybe_unused]] size_t old_bytes,
             [[maybe_unused]] size_t bytes, [[maybe_unused]] int flags, ...)
{
    errno = ENOMEM;
    return MAP_FAILED;
}
