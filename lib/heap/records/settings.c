#include "heap/records/settings.h"

#include "heap/records/size_class.h"
#include "platform/keep_errno.h"
#include "platform/memcheck.h"
#include "platform/message.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

constexpr size_t LARGEST_MIN_ALIGN = 2 * MIB;
constexpr size_t NO_SIZE = SIZE_MAX;

/* Beside caches each sample takes a page, which adds at most a sixteenth to the heap. */
constexpr size_t LEAST_CACHED_INTERVAL = 16 * PAGE;

struct settings snug_private_settings;

/* NULL if it is unset or empty, and in set-uid programs. */
static const char *variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : nullptr;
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

/* Accepts 64M, 64m, 64MB, 64 MiB and the like. Every unit is a power of 1024. The result is at most
 * KEEP_ALL, or else NO_SIZE. */
static size_t parse_size(const char *text)
{
    static const char units[] = "kmgt";
    char *end;
    unsigned long long count = strtoull(text, &end, 10);
    end += strspn(end, " ");
    const char *unit = *end ? strchr(units, *end | ' ') : nullptr;
    if (unit)
        end += strcasecmp(end + 1, "ib") == 0 ? 2 : 1;
    if (*text < '0' || *text > '9' || (*end && strcasecmp(end, "b") != 0))
        return NO_SIZE;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    return count > (unsigned long long)KEEP_ALL >> shift ? KEEP_ALL : (size_t)(count << shift);
}

static size_t read_keep(void)
{
    const char *text = variable("SNUG_KEEP");
    if (!text)
        return KEEP_UNSET;
    size_t bytes = strcasecmp(text, "all") == 0 ? KEEP_ALL : parse_size(text);
    if (bytes != NO_SIZE)
        return bytes;
    message_print("SNUG_KEEP=%.100s is not a size such as 64M, or all; ignoring it", text);
    return KEEP_UNSET;
}

static struct session_request read_session(void)
{
    struct session_request request = {.report = variable("SNUG_REPORT")};
    const char *text = variable("SNUG_PROFILE");
    if (!text || strcasecmp(text, "off") == 0)
        return request;
    size_t interval = strcasecmp(text, "on") == 0 ? PROFILE_DEFAULT_INTERVAL : parse_size(text);
    if (strncmp(text, PROFILE_JOIN_PREFIX, strlen(PROFILE_JOIN_PREFIX)) == 0)
        request.segment = text + strlen(PROFILE_JOIN_PREFIX);
    else if (interval > 0 && interval <= PROFILE_LARGEST_INTERVAL)
        request.interval = (uint32_t)interval;
    else
        message_print("SNUG_PROFILE=%.100s is not on, off or a size from 1 to 1G; ignoring it",
                      text);
    return request;
}

/* A block of an interval or more is always a sample, and rounding adds under an eighth. */
void settings_set_interval(uint32_t interval)
{
    struct settings *set = &snug_private_settings;
    set->interval = interval;
    set->observed |= interval > 0 && interval < LEAST_CACHED_INTERVAL;
    set->counted_sizes = set->observed ? 0 : min_size(interval - interval / 8, SNUG_LARGEST_CLASS);
    set->small_counted_sizes =
        set->min_align > QUANTUM ? 0 : min_size(set->counted_sizes, LINEAR_BYTES);
}

void settings_set_keep(size_t bytes)
{
    SNUG_POKE(snug_private_settings.keep, min_size(bytes, KEEP_ALL));
}

void settings_read(void)
{
    KEEP_ERRNO;
    struct settings *read = &snug_private_settings;
    read->min_align = read_min_align();
    read->os_page = os_page_size();
    read->keep = read_keep();
    read->huge_pages = read_huge_pages();
    read->session = read_session();
    read->observed = read->under_memcheck = memcheck_is_running();
}
