#define _FILE_OFFSET_BITS 64 /* or fstat fails on 32-bit for large inode numbers */

#include "profile/log_file.h"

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

static bool keep_descriptor(struct log_file *log_file, int fd)
{
    struct stat status;
    if (fstat(fd, &status))
        return false;
    log_file->is_descriptor = true;
    log_file->fd = fd;
    log_file->spare_fd = fcntl(fd, F_DUPFD_CLOEXEC, SPARE_FD_FLOOR);
    log_file->device = status.st_dev;
    log_file->inode = status.st_ino;

    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    if (readlink(link, log_file->path, sizeof log_file->path - 1) < 0)
        log_file->path[0] = '\0';
    return true;
}

static bool keep_path(struct log_file *log_file, const char *path)
{
    /* NOLINTBEGIN(clang-analyzer-core.NonNullParamChecker): it lets getcwd return any address */
    if (*path != '/' && !getcwd(log_file->path, sizeof log_file->path))
        return false;
    size_t used = strlen(log_file->path), room = sizeof log_file->path - used;
    /* NOLINTEND(clang-analyzer-core.NonNullParamChecker) */
    if ((size_t)snprintf(log_file->path + used, room, "%s%s", used ? "/" : "", path) >= room) {
        errno = ENAMETOOLONG;
        return false;
    }
    int fd = open(log_file->path, APPEND | O_CREAT, 0666);
    return fd >= 0 && close(fd) == 0;
}

bool log_file_open(struct log_file *log_file, const char *destination)
{
    /* Looked up at exit, a descriptor's path could name one of the program's own files. */
    int fd;
    char extra;
    if (!strcmp(destination, "stderr") || !strcmp(destination, "/dev/stderr"))
        return keep_descriptor(log_file, STDERR_FILENO);
    if (!strcmp(destination, "/dev/stdout"))
        return keep_descriptor(log_file, STDOUT_FILENO);
    if (sscanf(destination, "/dev/fd/%9d%c", &fd, &extra) == 1 ||
        sscanf(destination, "/proc/self/fd/%9d%c", &fd, &extra) == 1)
        return keep_descriptor(log_file, fd);
    return keep_path(log_file, destination);
}

static bool is_same_file(const struct log_file *log_file, int fd)
{
    struct stat status;
    return fd >= 0 && !fstat(fd, &status) && status.st_dev == log_file->device &&
           status.st_ino == log_file->inode;
}

/* The process is ending, so a descriptor opened here is left for the kernel to close. */
static int find_fd(const struct log_file *log_file)
{
    if (!log_file->is_descriptor)
        return open(log_file->path, APPEND | O_CREAT, 0666);
    if (is_same_file(log_file, log_file->fd))
        return log_file->fd;
    if (is_same_file(log_file, log_file->spare_fd))
        return log_file->spare_fd;
    int fd = open(log_file->path, APPEND);
    return is_same_file(log_file, fd) ? fd : -1;
}

bool write_whole(int fd, const void *bytes, size_t length)
{
    const char *next = bytes;
    while (length) {
        ssize_t written = write(fd, next, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            break;
        next += written;
        length -= (size_t)written;
    }
    return !length;
}

bool log_file_write(const struct log_file *log_file, const char *text, size_t length)
{
    int fd = find_fd(log_file);
    if (fd < 0)
        return false;

    /* A reader that has gone must not change the program's exit status. */
    struct sigaction ignore = {.sa_handler = SIG_IGN}, previous;
    sigaction(SIGPIPE, &ignore, &previous);
    bool is_written = write_whole(fd, text, length);
    sigaction(SIGPIPE, &previous, nullptr);
    return is_written;
}
