#define _FILE_OFFSET_BITS 64 /* or fstat fails on 32-bit for large inode numbers */

#include "report/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SPARE_FD_FLOOR = 200, /* above the numbers that scripts and programs pick by hand */
    APPEND =
        O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, /* a FIFO may have no reader */
};

static bool keep_descriptor(struct outlet *outlet, int fd)
{
    struct stat status;
    if (fstat(fd, &status))
        return false;
    outlet->is_descriptor = true;
    outlet->fd = fd;
    outlet->spare_fd = fcntl(fd, F_DUPFD_CLOEXEC, SPARE_FD_FLOOR);
    outlet->device = status.st_dev;
    outlet->inode = status.st_ino;

    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, outlet->path, sizeof outlet->path - 1) < 0)
        outlet->path[0] = '\0';
    return true;
}

static bool keep_path(struct outlet *outlet, const char *path)
{
    if (*path != '/' && !getcwd(outlet->path, sizeof outlet->path))
        return false;
    size_t used = strlen(outlet->path), room = sizeof outlet->path - used;
    if ((size_t)snprintf(outlet->path + used, room, "%s%s", used ? "/" : "", path) >= room) {
        errno = ENAMETOOLONG;
        return false;
    }
    int fd = open(outlet->path, APPEND | O_CREAT, 0666);
    return fd >= 0 && close(fd) == 0;
}

bool outlet_open(struct outlet *outlet, const char *destination)
{
    /* Looked up at exit, a descriptor's path could name one of the program's own files. */
    int fd;
    char extra;
    if (!strcmp(destination, "stderr") || !strcmp(destination, "/dev/stderr"))
        return keep_descriptor(outlet, STDERR_FILENO);
    if (!strcmp(destination, "/dev/stdout"))
        return keep_descriptor(outlet, STDOUT_FILENO);
    if (sscanf(destination, "/dev/fd/%9d%c", &fd, &extra) == 1 ||
        sscanf(destination, "/proc/self/fd/%9d%c", &fd, &extra) == 1)
        return keep_descriptor(outlet, fd);
    return keep_path(outlet, destination);
}

static bool is_same_file(const struct outlet *outlet, int fd)
{
    struct stat status;
    return !fstat(fd, &status) && status.st_dev == outlet->device && status.st_ino == outlet->inode;
}

/* The process is ending, so a descriptor opened here is left for the kernel to close. */
static int find_fd(const struct outlet *outlet)
{
    if (!outlet->is_descriptor)
        return open(outlet->path, APPEND | O_CREAT, 0666);
    if (is_same_file(outlet, outlet->fd))
        return outlet->fd;
    if (is_same_file(outlet, outlet->spare_fd))
        return outlet->spare_fd;
    int fd = open(outlet->path, APPEND);
    return is_same_file(outlet, fd) ? fd : -1;
}

bool outlet_write(const struct outlet *outlet, const char *text, size_t length)
{
    int fd = find_fd(outlet);
    if (fd < 0)
        return false;

    /* A reader that has gone must not change the program's exit status. */
    struct sigaction ignore = {.sa_handler = SIG_IGN}, previous;
    sigaction(SIGPIPE, &ignore, &previous);
    while (length) {
        ssize_t written = write(fd, text, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            break;
        text += written;
        length -= (size_t)written;
    }
    sigaction(SIGPIPE, &previous, NULL);
    return !length;
}
