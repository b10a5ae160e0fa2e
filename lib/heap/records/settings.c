#include "heap/records/settings.h"

#include "heap/records/units.h"
#include "platform/keep_errno.h"
#include "platform/memcheck.h"
#include "platform/message.h"
#include "report/report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define LARGEST_MIN_ALIGN (2 * MIB)

struct settings snug_private_settings;

/* NULL if it is unset or empty, and in set-uid programs. */
static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

static size_t read_min_align(void)
{
    const char *text = variable("SNUG_MIN_ALIGN");
    if (!text)
        return QUANTUM;
    char *end;
    size_t align = strtoul(text, &end, 10);
    if (!*end && !strchr(text, '-') && snug_is_power_of_two(align) && align <= LARGEST_MIN_ALIGN)
        return max_size(align, QUANTUM);
    message_print("SNUG_MIN_ALIGN=%.100s is not a power of two up to %zu; using %zu", text,
                  LARGEST_MIN_ALIGN, QUANTUM);
    return QUANTUM;
}

static enum huge_pages read_huge_pages(void)
{
    const char *text = variable("SNUG_HUGE_PAGES");
    if (!text || strcmp(text, "auto") == 0)
        return HUGE_PAGES_AUTO;
    if (strcmp(text, "never") == 0)
        return HUGE_PAGES_NEVER;
    if (strcmp(text, "always") == 0)
        return HUGE_PAGES_ALWAYS;
    message_print("SNUG_HUGE_PAGES=%.100s is not auto, never or always; using auto", text);
    return HUGE_PAGES_AUTO;
}

/* Accepts 64M, 64m, 64MB, 64 MiB and the like. Every unit is a power of 1024. */
static size_t read_keep(void)
{
    static const char units[] = "kmgt";
    const char *text = variable("SNUG_KEEP");
    if (!text)
        return KEEP_UNSET;
    if (strcasecmp(text, "all") == 0)
        return KEEP_ALL;
    char *end;
    unsigned long long count = strtoull(text, &end, 10);
    end += strspn(end, " ");
    const char *unit = *end ? strchr(units, *end | ' ') : NULL;
    if (unit)
        end += strcasecmp(end + 1, "ib") == 0 ? 2 : 1;
    if (*text >= '0' && *text <= '9' && (!*end || strcasecmp(end, "b") == 0)) {
        int shift = unit ? 10 * (int)(unit - units + 1) : 0;
        return count > (unsigned long long)KEEP_ALL >> shift ? KEEP_ALL : (size_t)(count << shift);
    }
    message_print("SNUG_KEEP=%.100s is not a size such as 64M, or all; ignoring it", text);
    return KEEP_UNSET;
}

void settings_set_keep(size_t bytes)
{
    SNUG_POKE(snug_private_settings.keep, min_size(bytes, KEEP_ALL));
}

void settings_read(void)
{
    KEEP_ERRNO;
    struct settings *read = &snug_private_settings;
    const char *report = variable("SNUG_REPORT");
    read->min_align = read_min_align();
    read->os_page = os_page_size();
    read->keep = read_keep();
    read->huge_pages = read_huge_pages();
    read->reporting = report && report_start(report);
    read->under_memcheck = memcheck_is_running();
    read->observed = read->reporting || read->under_memcheck;
}
