#include "measure/trial.h"

#include "measure/artifact.h"
#include "measure/probe/malloc_owner.h"
#include "measure/probe/stopwatch.h"
#include "measure/process.h"
#include "measure/text.h"

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct streams {
    int input, output, errors, owner_log;
};

static int open_stream(const char *path, int flags)
{
    int fd = open(path ? path : "/dev/null", flags | O_CLOEXEC);
    if (fd < 0)
        err(EXIT_FAILURE, "%s", path ? path : "/dev/null");
    return fd;
}

static const char *checker_name(void)
{
    static const char *name;
    if (!name)
        name = process_preload_name(artifact_require(ARTIFACT_MALLOC_OWNER));
    return name;
}

/* The last line on stderr usually says why a program failed. */
static char *last_words(int fd)
{
    char tail[256] = "";
    off_t size = lseek(fd, 0, SEEK_END), kept = sizeof tail - 1;
    ssize_t length = pread(fd, tail, (size_t)kept, size > kept ? size - kept : 0);
    while (length > 0 && tail[length - 1] == '\n')
        tail[--length] = '\0';
    const char *newline = strrchr(tail, '\n');
    return text_printable(newline ? newline + 1 : tail);
}

static char *explain_status(const struct trial *trial, int status, int errors)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == trial->exit_status)
        return NULL;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM && trial->timeout)
        return text_format("still running after %u s", trial->timeout);

    char *words = last_words(errors);
    const char *colon = *words ? ": " : "";
    char *failure = WIFEXITED(status)
                        ? text_format("exit status %d%s%s", WEXITSTATUS(status), colon, words)
                        : text_format("%s%s%s", strsignal(WTERMSIG(status)), colon, words);
    free(words);
    return failure;
}

/* The loader's complaint, if it made one, says more than who took the library's place. */
static char *explain_owner(const char *owner, int errors)
{
    char *words = last_words(errors);
    if (strstr(words, "LD_PRELOAD cannot be preloaded"))
        return words;
    free(words);
    return text_format("malloc belongs to %s", owner);
}

static char *check_owner(const struct contender *contender, const struct streams *streams)
{
    char *lines = text_read(streams->owner_log);
    char *failure = *lines ? NULL : text_format("the program ignores LD_PRELOAD");
    char *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line && !failure;
         line = strtok_r(NULL, "\n", &rest)) {
        bool is_program = !strncmp(line, MALLOC_OWNER_PROGRAM, strlen(MALLOC_OWNER_PROGRAM));
        if (contender->preload ? is_program || !text_ends_with(line, contender->preload)
                               : !is_program)
            failure = explain_owner(line, streams->errors);
    }
    free(lines);
    return failure;
}

static pid_t start(const struct trial *trial, const struct contender *contender,
                   const struct streams *streams)
{
    const char *malloc_owner = contender ? checker_name() : NULL;
    char *owner_log = process_fd_path(streams->owner_log);
    /* Not posix_spawn: a child that shares our memory would inherit our peak as its own. */
    pid_t child = process_fork(SIGTERM);
    if (child) {
        free(owner_log);
        return child;
    }

    dup2(streams->input, STDIN_FILENO);
    dup2(streams->output, STDOUT_FILENO);
    dup2(streams->errors, STDERR_FILENO);
    if (contender) {
        if (contender->preload)
            process_preload(contender->preload);
        process_preload(malloc_owner);
        process_set_min_align(contender->min_align);
        setenv(MALLOC_OWNER_VARIABLE, owner_log, 1);
        unsetenv("SNUG_REPORT");
    }
    alarm(trial->timeout);
    if (contender && !contender->preload)
        process_exec(trial->linked_path, trial->argv);
    process_exec(trial->path ? trial->path : trial->argv[0], trial->argv);
}

struct outcome trial_run(const struct trial *trial, const struct contender *contender)
{
    struct streams streams = {
        .input = open_stream(trial->input, O_RDONLY),
        .output =
            trial->output == TRIAL_DISCARDED ? open_stream(NULL, O_RDWR) : process_scratch_file(),
        .errors = process_scratch_file(),
        .owner_log = process_scratch_file(),
    };
    struct rusage usage;
    double started = stopwatch_now();
    int status = process_wait(start(trial, contender, &streams), &usage);
    struct outcome outcome = {.seconds = stopwatch_now() - started, .exit_status = -1};

    outcome.peak_bytes = 1024 * (double)usage.ru_maxrss;
    outcome.output = text_read(streams.output);
    outcome.failure = explain_status(trial, status, streams.errors);
    if (!outcome.failure && contender)
        outcome.failure = check_owner(contender, &streams);
    else if (WIFEXITED(status))
        outcome.exit_status = WEXITSTATUS(status);

    close(streams.input);
    close(streams.output);
    close(streams.errors);
    close(streams.owner_log);
    return outcome;
}

void outcome_clear(struct outcome *outcome)
{
    free(outcome->failure);
    free(outcome->output);
    *outcome = (struct outcome){0};
}
