#include "support/usage.h"

#include "support/support.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static size_t status_field(const char *label)
{
    char text[8192] = "";
    int file = open("/proc/self/status", O_RDONLY);
    REQUIRE(read(file, text, sizeof text - 1) > 0);
    close(file);
    const char *field = strstr(text, label);
    REQUIRE(field != NULL, "%s", label);
    return strtoul(field + strlen(label), NULL, 10);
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
