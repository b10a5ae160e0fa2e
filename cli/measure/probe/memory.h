#ifndef SNUG_MEMORY_H
#define SNUG_MEMORY_H

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The figure after `label` in a file of /proc that counts in KiB. It does not allocate. */
static inline double memory_bytes(const char *path, const char *label)
{
    char text[4096] = "";
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || read(fd, text, sizeof text - 1) < 0)
        err(EXIT_FAILURE, "%s", path);
    close(fd);
    const char *line = strstr(text, label);
    if (!line)
        errx(EXIT_FAILURE, "%s lacks the line%s", path, label);
    return 1024 * strtod(line + strlen(label), nullptr);
}

#endif
