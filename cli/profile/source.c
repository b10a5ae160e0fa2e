#include "source.h"

#include "measure/text.h"
#include "profile/resident.h"
#include "snug/launch.h"
#include "snug/supervisor.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct source source_run(const char *const *argv, uint32_t interval, bool hides_output)
{
    struct launch launch = launch_prepare(argv);
    struct profile_options options = {interval, .has_stacks = true, .is_for_tree = true};
    struct source source = {launch_share_table(options), .moment = "at exit"};
    supervisor_adopt_orphans();
    pid_t child = supervisor_fork();
    if (!child) {
        if (hides_output)
            dup2(STDERR_FILENO, STDOUT_FILENO);
        launch_exec(&launch);
    }
    source.status = supervisor_wait(child, nullptr);
    supervisor_wait_for_orphans();
    if (source.table->process_count == 0)
        warnx("nothing to profile: '%s' took no memory from snug", argv[0]);
    return source;
}

static char *read_process_file(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT)
        errx(EXIT_FAILURE, "there is no process %d", pid);
    if (fd < 0)
        err(EXIT_FAILURE, "cannot look at process %d", pid);
    char *text = text_read(fd);
    close(fd);
    return text;
}

/* A segment's number means something only in its own IPC namespace. */
static void enter_namespace(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/ns/ipc", pid);
    struct stat ours, theirs;
    if (stat("/proc/self/ns/ipc", &ours) || stat(path, &theirs) || ours.st_ino == theirs.st_ino)
        return;
    if (setns(open(path, O_RDONLY | O_CLOEXEC), CLONE_NEWIPC))
        err(EXIT_FAILURE, "cannot enter the container of process %d", pid);
}

/* The kernel shows a segment's number where a file would have its inode. */
static const struct profile_table *attach_table(pid_t pid)
{
    g_autofree char *maps = read_process_file(pid, "maps");
    enter_namespace(pid);
    int refusal = 0;
    for (char *rest = maps, *line; (line = strsep(&rest, "\n"));) {
        int segment;
        if (!strstr(line, " /SYSV00000000 ") || sscanf(line, "%*s %*s %*s %*s %d", &segment) != 1)
            continue;
        const struct profile_table *table = profile_table_attach(segment, false);
        if (table && table->has_stacks)
            return table;
        refusal = !table && errno == EACCES ? errno : refusal;
    }
    if (refusal)
        errx(EXIT_FAILURE, "cannot read the profile of process %d: %s", pid, strerror(refusal));
    errx(EXIT_FAILURE, "process %d has no profile: it must run on snug, with SNUG_PROFILE=on", pid);
}

struct source source_attach(pid_t pid)
{
    g_autofree char *statm = g_strdup_printf("/proc/%d/statm", pid);
    struct source source = {attach_table(pid), .moment = "now", .pid = pid,
                            .resident = resident_bytes(statm)};
    do
        source.only = profile_next_process(source.table, source.only);
    while (source.only && source.table->is_for_tree && source.only->pid != (uint32_t)pid);
    if (!source.only)
        errx(EXIT_FAILURE, "process %d has recorded nothing yet", pid);
    return source;
}

struct source source_load(const char *path)
{
    char *bytes;
    gsize size;
    GError *error = nullptr;
    if (!g_file_get_contents(path, &bytes, &size, &error))
        errx(EXIT_FAILURE, "%s", text_printable(error->message));
    const struct profile_table *table = (const struct profile_table *)bytes;
    if (!profile_table_is_valid(table, size) || !profile_next_process(table, nullptr))
        errx(EXIT_FAILURE, "'%s' is not a whole profile from this release's snug_write_profile",
             text_printable(path));
    return (struct source){table, .moment = "when saved"};
}
