#include "profile/session.h"

#include "platform/message.h"
#include "platform/os.h"
#include "profile/backtrace.h"
#include "profile/log_file.h"
#include "profile/private_file.h"
#include "profile/report.h"
#include "profile/resident.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VARIABLE "SNUG_REPORT="
#define JSON_PREFIX "json:"

/* Mapped, not static, so that it costs nothing with reports off. */
struct report_output {
    struct log_file log_file;
    bool is_json;
    char environment_entry[sizeof VARIABLE JSON_PREFIX + PATH_MAX];
    char text[REPORT_BYTES];
};

PROCESS_WIDE struct session {
    bool has_stacks;
    struct report_output *output; /* NULL unless the process prints its own report */
    _Atomic pid_t finished_in;
} snug_private_session;

static struct session *const session = &snug_private_session;

/* Children that start in another directory must append to the same file. setenv would allocate. */
static void export_absolute_path(struct report_output *output)
{
    snprintf(output->environment_entry, sizeof output->environment_entry, VARIABLE "%s%s",
             output->is_json ? JSON_PREFIX : "", output->log_file.path);
    for (char **entry = environ; entry && *entry; entry++)
        if (!strncmp(*entry, VARIABLE, strlen(VARIABLE)))
            *entry = output->environment_entry;
}

static struct report_output *open_output(const char *value)
{
    bool is_json = !strncmp(value, JSON_PREFIX, strlen(JSON_PREFIX));
    const char *destination = value + (is_json ? strlen(JSON_PREFIX) : 0);
    struct report_output *output = os_map(0, sizeof *output);
    errno = ENOMEM;
    if (!output || !log_file_open(&output->log_file, destination)) {
        message_print("ignoring " VARIABLE "%.160s: %s", value, message_of_errno());
        return nullptr;
    }
    output->is_json = is_json;
    if (!output->log_file.is_descriptor && *destination != '/')
        export_absolute_path(output);
    return output;
}

static struct profile_table *join_table(const char *number)
{
    int segment;
    char extra;
    errno = EINVAL;
    struct profile_table *table = sscanf(number, "%d%c", &segment, &extra) == 1
                                      ? profile_table_attach(segment, true)
                                      : nullptr;
    if (!table)
        message_print("ignoring SNUG_PROFILE=" PROFILE_JOIN_PREFIX "%.160s: %s", number,
                      message_of_errno());
    return table;
}

static struct profile_table *create_table(uint32_t interval, bool reports)
{
    struct profile_options options = {reports ? 1 : interval, interval > 0, reports, false};
    struct profile_table *table = profile_table_create(options, interval ? &(int){} : nullptr);
    if (!table)
        message_print("ignoring %s: no room for its table: %s",
                      interval ? "SNUG_PROFILE" : "SNUG_REPORT", message_of_errno());
    return table;
}

uint32_t session_start(struct session_request request, struct recorder_heap heap)
{
    struct report_output *output = request.report ? open_output(request.report) : nullptr;
    struct profile_table *table = output || request.interval
                                      ? create_table(request.interval, output)
                                  : request.segment ? join_table(request.segment)
                                                    : nullptr;
    if (!table || !recorder_start(table, heap))
        return 0;
    session->output = output;
    session->has_stacks = table->has_stacks;
    return table->interval;
}

/* A static program's unwinder sorts its tables when first used, and allocates for that under its
 * lock. If a throw came first, a sample of that allocation would wait for the lock for ever. With
 * no priority, this runs after the tables have been registered. */
[[gnu::constructor]] static void warm_unwinder(void)
{
    if (session->has_stacks)
        backtrace_take(__builtin_return_address(0), &(uintptr_t){}, 1);
}

static void print_report(struct report_output *output)
{
    const struct profile_table *table;
    const struct profile_process *process = recorder_process(&table);
    if (!process)
        return;
    struct report_subject subject = {process->name, process->pid, resident_peak_bytes()};
    size_t length = report_format(table, subject, output->is_json, output->text);
    const struct log_file *log_file = &output->log_file;
    if (!log_file_write(log_file, output->text, length) && !log_file->is_descriptor)
        message_print("cannot write the report to %.160s: %s", log_file->path, message_of_errno());
}

/* Each loaded copy of the library runs this; the first does the work. */
[[gnu::destructor(101)]] static void finish_session(void)
{
    if ((!session->has_stacks && !session->output) ||
        atomic_exchange(&session->finished_in, getpid()) == getpid())
        return;
    if (session->has_stacks)
        recorder_measure_at_exit();
    if (session->output)
        print_report(session->output);
}

/* The file is the table as far as it is used, with a header that names only this process. */
static bool write_table(int fd)
{
    const struct profile_table *table;
    const struct profile_process *process = recorder_process(&table);
    errno = ENOMEM;
    if (!process)
        return false;
    recorder_with_lock(lock_acquire);
    uint32_t used = table->used;
    struct profile_table header = {
        .magic = PROFILE_MAGIC,
        .bytes = used,
        .interval = table->interval,
        .has_stacks = true,
        .has_overflowed = table->has_overflowed,
        .used = used,
        .newest_process = (uint32_t)((uintptr_t)process - (uintptr_t)table),
        .process_count = 1,
    };
    bool is_written =
        write_whole(fd, &header, sizeof header) && write_whole(fd, table + 1, used - sizeof header);
    recorder_with_lock(lock_release);
    return is_written;
}

bool session_write_profile(const char *path)
{
    if (!session->has_stacks) {
        errno = ENOTSUP;
        return false;
    }
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    recorder_measure();
    int fd = private_file_open(path);
    bool is_written = fd >= 0 && write_table(fd);
    if (fd >= 0 && close(fd))
        is_written = false;
    pthread_setcancelstate(cancellation, nullptr);
    return is_written;
}
