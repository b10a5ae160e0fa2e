#include "report/report.h"

#include "platform/message.h"
#include "platform/shared.h"
#include "report/histogram.h"
#include "report/log_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#define VARIABLE "SNUG_REPORT="

/* The kernel zeroes this in the child of a fork, so that no block is counted twice. */
struct tally {
    atomic_bool has_allocated;
    atomic_bool has_printed;
    struct histogram histogram;
    char text[HISTOGRAM_TEXT_BYTES];
};

/* A child keeps this. It is mapped, not static, so that it costs nothing with reports off. */
struct settings {
    struct log_file log_file;
    char environment_entry[sizeof VARIABLE + PATH_MAX];
};

struct report {
    struct tally *tally;         /* NULL while reports are off */
    struct histogram *histogram; /* the tally's, or one shared with `snug run` */
    struct settings *settings;   /* NULL if the histogram is shared */
    atomic_size_t live;
};

PROCESS_WIDE struct report snug_private_report;
static struct report *const report = &snug_private_report;

static void *map(size_t size, int flags, int fd)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, fd, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static struct histogram *join_histogram(const char *path)
{
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    uint64_t magic = 0;
    bool is_histogram = lseek(fd, 0, SEEK_END) == (off_t)sizeof(struct histogram) &&
                        pread(fd, &magic, sizeof magic, 0) > 0 && magic == HISTOGRAM_MAGIC;
    errno = EINVAL;
    struct histogram *histogram = is_histogram ? map(sizeof *histogram, MAP_SHARED, fd) : NULL;
    close(fd);
    return histogram;
}

/* Children that start in another directory must append to the same file. setenv would allocate. */
static void export_absolute_path(struct settings *settings)
{
    snprintf(settings->environment_entry, sizeof settings->environment_entry, VARIABLE "%s",
             settings->log_file.path);
    for (char **entry = environ; entry && *entry; entry++)
        if (!strncmp(*entry, VARIABLE, strlen(VARIABLE)))
            *entry = settings->environment_entry;
}

static struct histogram *choose_histogram(const char *destination, struct tally *tally)
{
    if (!strncmp(destination, HISTOGRAM_PREFIX, strlen(HISTOGRAM_PREFIX)))
        return join_histogram(destination + strlen(HISTOGRAM_PREFIX));

    struct settings *settings = map(sizeof *settings, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (!settings || !log_file_open(&settings->log_file, destination))
        return NULL;
    if (!settings->log_file.is_descriptor && *destination != '/')
        export_absolute_path(settings);
    report->settings = settings;
    return &tally->histogram;
}

bool report_start(const char *destination)
{
    int saved_errno = errno;
    struct tally *tally = map(sizeof *tally, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    report->histogram = tally ? choose_histogram(destination, tally) : NULL;
    if (report->histogram) {
        madvise(tally, sizeof *tally, MADV_WIPEONFORK);
        report->tally = tally;
    } else {
        message_print("ignoring " VARIABLE "%.160s: %s", destination, strerror(errno));
    }
    errno = saved_errno;
    return report->histogram;
}

void report_allocated(size_t align, size_t asked, size_t given)
{
    if (!report->tally->has_allocated && !atomic_exchange(&report->tally->has_allocated, true))
        report->histogram->processes++;
    size_t live = atomic_fetch_add(&report->live, given) + given;
    histogram_add(report->histogram, align, asked, given, live);
}

void report_freed(size_t given)
{
    report->live -= given;
}

/* getrusage would count the image that this process had before its exec. */
static uint64_t peak_resident(char *scratch, size_t size)
{
    int fd = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    ssize_t length = read(fd, scratch, size - 1);
    close(fd);
    scratch[length > 0 ? length : 0] = '\0';
    const char *field = strstr(scratch, "\nVmHWM:");
    return field ? strtoull(field + strlen("\nVmHWM:"), NULL, 10) * 1024 : 0;
}

/* Not argv[0], which servers overwrite to show their state in ps. */
static const char *program_name(void)
{
    const char *path = (const char *)getauxval(AT_EXECFN), *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Each loaded copy of the library runs this; the first prints. */
__attribute__((destructor(101))) static void report_finish(void)
{
    struct tally *tally = report->tally;
    if (!report->settings || !tally->has_allocated || atomic_exchange(&tally->has_printed, true))
        return;

    char title[128];
    snprintf(title, sizeof title, "%.100s (process %d)", program_name(), getpid());
    uint64_t resident = peak_resident(tally->text, sizeof tally->text);
    size_t length = histogram_format(report->histogram, title, resident, tally->text);
    const struct log_file *log_file = &report->settings->log_file;
    if (!log_file_write(log_file, tally->text, length) && !log_file->is_descriptor)
        message_print("cannot write the report to %.160s: %s", log_file->path, strerror(errno));
}
