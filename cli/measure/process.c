#include "measure/process.h"

#include "measure/text.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_runnable(const char *path)
{
    struct stat status;
    if (stat(path, &status))
        return false;
    errno = EACCES;
    return S_ISREG(status.st_mode) && !access(path, X_OK);
}

char *process_find(const char *name)
{
    if (strchr(name, '/'))
        return is_runnable(name) ? text_format("%s", name) : nullptr;

    const char *next = getenv("PATH");
    int reason = ENOENT;
    if (!next)
        next = "/bin:/usr/bin";
    do {
        size_t length = strcspn(next, ":");
        char *path = text_format("%.*s%s/%s", (int)length, next, length ? "" : ".", name);
        if (is_runnable(path))
            return path;
        if (*name && !access(path, F_OK))
            reason = EACCES;
        free(path);
        next += length;
    } while (*next++);
    errno = reason;
    return nullptr;
}

void process_cannot_run(const char *name)
{
    int status = errno == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
    warn("cannot run '%s'", name);
    _exit(status);
}

pid_t process_fork(int orphan_signal)
{
    /* While SIGCHLD is ignored there is no status to wait for. */
    void (*inherited)(int) = signal(SIGCHLD, SIG_DFL);
    fflush(nullptr);
    pid_t child = fork();
    if (child < 0)
        err(EXIT_FAILURE, "fork");
    if (!child) {
        signal(SIGCHLD, inherited);
        prctl(PR_SET_PDEATHSIG, orphan_signal);
    }
    return child;
}

void process_exec(const char *path, const char *const *argv)
{
    execvp(path, (char *const *)(uintptr_t)argv);
    process_cannot_run(argv[0]);
}

int process_wait(pid_t child)
{
    int status;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        err(EXIT_FAILURE, "wait");
    return status;
}

int process_scratch_file(void)
{
    int fd = memfd_create("snug", MFD_CLOEXEC);
    if (fd < 0)
        err(EXIT_FAILURE, "memfd_create");
    return fd;
}

char *process_fd_path(int fd)
{
    return text_format("/proc/%d/fd/%d", getpid(), fd);
}

const char *process_preload_name(const char *library)
{
    if (!strpbrk(library, " :$\n"))
        return library;
    int fd = open(library, O_RDONLY | O_CLOEXEC);
    return fd < 0 ? library : process_fd_path(fd);
}

void process_preload(const char *name)
{
    const char *others = getenv("LD_PRELOAD");
    char *list = others && *others ? text_format("%s:%s", name, others) : text_format("%s", name);
    setenv("LD_PRELOAD", list, 1);
    free(list);
}

void process_set_min_align(size_t align)
{
    if (!align)
        return;
    char *value = text_format("%zu", align);
    setenv("SNUG_MIN_ALIGN", value, 1);
    free(value);
}
