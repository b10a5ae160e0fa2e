#define _FILE_OFFSET_BITS 64 /* or fstat fails on 32-bit for large inode numbers */

#include "profile/private_file.h"

#include <fcntl.h>
#include <sys/stat.h>

int private_file_open(const char *path)
{
    const mode_t mode = S_IRUSR | S_IWUSR;
    struct stat status;
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, mode);
    if (fd >= 0 && !fstat(fd, &status) && S_ISREG(status.st_mode))
        fchmod(fd, mode);
    return fd;
}
