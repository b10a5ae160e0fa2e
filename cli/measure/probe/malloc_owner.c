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
    void *address = dlsym(RTLD_DEFAULT, "malloc"), *symbol = nullptr, *object = nullptr;
    /* A fixed-address program that takes malloc's address holds a stub for it, not the code. */
    if (dladdr1(address, &info, &symbol, RTLD_DL_SYMENT) && symbol &&
        ((const ElfW(Sym) *)symbol)->st_shndx == SHN_UNDEF)
        address = dlsym(RTLD_NEXT, "malloc");
    if (!dladdr1(address, &info, &object, RTLD_DL_LINKMAP))
        return "an unknown library";
    return ((const struct link_map *)object)->l_name;
}

/* Not dprintf: a buffer from malloc would start the heap in programs that never do. */
static void write_line(int fd, const char *before, const char *name, const char *after)
{
    char line[PATH_MAX + 64];
    int length = snprintf(line, sizeof line, "%s%.*s%s\n", before, PATH_MAX - 1, name, after);
    while (write(fd, line, (size_t)length) < 0 && errno == EINTR)
        continue;
}

static void log_owner(const char *log)
{
    char *path;
    unsigned long long inode = strtoull(log, &path, 10);
    /* A process may outlive its run, and see the path name a later run's log or some real file. */
    struct stat status;
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK);
    if (fd >= 0 && !fstat(fd, &status) && status.st_ino == inode && S_ISREG(status.st_mode) &&
        !status.st_nlink) {
        const char *owner = owner_of_malloc();
        write_line(fd, *owner ? "" : MALLOC_OWNER_PROGRAM, *owner ? owner : program_invocation_name,
                   "");
    }
    close(fd);
}

[[gnu::constructor]] static void check_owner(void)
{
    int saved_errno = errno;
    const char *log = getenv(MALLOC_OWNER_LOG), *warner = getenv(MALLOC_OWNER_WARNER);
    if (log)
        log_owner(log);
    if (warner && strtol(warner, nullptr, 10) == getpid() && !*owner_of_malloc())
        write_line(STDERR_FILENO, "snug: ", program_invocation_name,
                   " has its own malloc, and runs on that");
    errno = saved_errno;
}
