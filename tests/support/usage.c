#include "support/usage.h"

#include "support/support.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static size_t field_of(const char *path, const char *label)
{
    char text[8192] = "";
    int file = open(path, O_RDONLY);
    REQUIRE(read(file, text, sizeof text - 1) > 0);
    close(file);
    const char *field = strstr(text, label);
    REQUIRE(field != nullptr, "%s", label);
    return strtoul(field + strlen(label), nullptr, 10);
}

static size_t status_field(const char *label)
{
    return field_of("/proc/self/status", label);
}

size_t usage_reclaimable(void)
{
    return field_of("/proc/self/smaps_rollup", "LazyFree:") * KIB;
}

size_t usage_in_huge_pages(void)
{
    return field_of("/proc/self/smaps_rollup", "AnonHugePages:") * KIB;
}

size_t usage_faults(void)
{
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_SELF, &usage) == 0);
    return (size_t)usage.ru_minflt;
}

size_t usage_resident(void)
{
    return status_field("VmRSS:") * KIB;
}

size_t usage_peak_resident(void)
{
    return status_field("VmHWM:") * KIB;
}

size_t usage_address_space(void)
{
    return status_field("VmSize:") * KIB;
}

size_t usage_threads(void)
{
    return status_field("Threads:");
}

size_t usage_mappings(void)
{
    char text[8192];
    size_t lines = 0;
    int file = open("/proc/self/maps", O_RDONLY);
    for (ssize_t length; (length = read(file, text, sizeof text)) > 0;)
        while (length--)
            lines += text[length] == '\n';
    close(file);
    REQUIRE(lines > 0);
    return lines;
}
