#include "measure/probe/malloc_owner.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The owner's path, or "" for the program itself. */
static const char *owner_of_malloc(void)
{
    Dl_info info;
    void *address = dlsym(RTLD_DEFAULT, "malloc"), *symbol = NULL, *object = NULL;
    /* A fixed-address program that takes malloc's address holds a stub for it, not the code. */
    if (dladdr1(address, &info, &symbol, RTLD_DL_SYMENT) && symbol &&
        ((const ElfW(Sym) *)symbol)->st_shndx == SHN_UNDEF)
        address = dlsym(RTLD_NEXT, "malloc");
    if (!dladdr1(address, &info, &object, RTLD_DL_LINKMAP))
        return "an unknown library";
    return ((const struct link_map *)object)->l_name;
}

__attribute__((constructor)) static void log_owner(void)
{
    int saved_errno = errno;
    const char *path = getenv(MALLOC_OWNER_VARIABLE);
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK) : -1;
    /* A daemon may outlive the measurement and see the path name some real file, which has links.
     */
    struct stat status;
    if (!fstat(fd, &status) && S_ISREG(status.st_mode) && !status.st_nlink) {
        /* Not dprintf: a buffer from malloc would start the heap in programs that never do. */
        char line[PATH_MAX + sizeof MALLOC_OWNER_PROGRAM];
        const char *owner = owner_of_malloc();
        int length = snprintf(line, sizeof line, "%s%.*s\n", *owner ? "" : MALLOC_OWNER_PROGRAM,
                              PATH_MAX - 1, *owner ? owner : program_invocation_name);
        while (write(fd, line, (size_t)length) < 0 && errno == EINTR)
            continue;
    }
    close(fd);
    errno = saved_errno;
}
