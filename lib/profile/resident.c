#include "profile/resident.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The number after the first `label` in a file. */
static uint64_t read_figure(const char *path, const char *label)
{
    char text[4096];
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    pthread_setcancelstate(cancellation, nullptr);

    text[length > 0 ? length : 0] = '\0';
    const char *found = strstr(text, label);
    return found ? strtoull(found + strlen(label), nullptr, 10) : 0;
}

uint64_t resident_bytes(const char *statm)
{
    return read_figure(statm, " ") * (uint64_t)getpagesize();
}

uint64_t resident_peak_bytes(void)
{
    return read_figure("/proc/self/status", "\nVmHWM:") * 1024;
}
