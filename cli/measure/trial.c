#include "measure/trial.h"

#include "measure/artifact.h"
#include "measure/probe/malloc_owner.h"
#include "measure/probe/stopwatch.h"
#include "measure/process.h"
#include "measure/text.h"

#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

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

static char *explain_status(int status, int errors)
{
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

static char *check_owner(const struct run *run)
{
    const struct contender *contender = run->contender;
    char *lines = text_read(run->owner_log);
    char *failure = *lines ? nullptr : text_format("the program ignores LD_PRELOAD");
    char *rest;
    for (char *line = strtok_r(lines, "\n", &rest); line && !failure;
         line = strtok_r(nullptr, "\n", &rest)) {
        bool is_program = !strncmp(line, MALLOC_OWNER_PROGRAM, strlen(MALLOC_OWNER_PROGRAM));
        if (contender->preload ? is_program || !text_ends_with(line, contender->preload)
                               : !is_program)
            failure = explain_owner(line, run->errors);
    }
    free(lines);
    return failure;
}

static char *owner_log_name(int fd)
{
    struct stat status;
    if (fstat(fd, &status))
        err(EXIT_FAILURE, "fstat");
    char *path = process_fd_path(fd);
    char *name = text_format("%llu%s", (unsigned long long)status.st_ino, path);
    free(path);
    return name;
}

struct run trial_start(const struct trial *trial, const struct contender *contender)
{
    struct run run = {
        .contender = contender,
        .input = open_stream(trial->input, O_RDONLY),
        .output = trial->output == TRIAL_DISCARDED ? open_stream(nullptr, O_RDWR)
                                                   : process_scratch_file(),
        .errors = process_scratch_file(),
        .owner_log = process_scratch_file(),
    };
    const char *checker = contender ? checker_name() : nullptr;
    char *owner_log = owner_log_name(run.owner_log);
    run.started = stopwatch_now();
    /* Not posix_spawn: a child that shares our memory would inherit our peak as its own. */
    run.job = job_fork();
    if (run.job.leader) {
        free(owner_log);
        return run;
    }

    dup2(run.input, STDIN_FILENO);
    dup2(run.output, STDOUT_FILENO);
    dup2(run.errors, STDERR_FILENO);
    if (contender) {
        if (contender->preload)
            process_preload(contender->preload);
        process_preload(checker);
        process_set_min_align(contender->min_align);
        setenv(MALLOC_OWNER_LOG, owner_log, 1);
        unsetenv("SNUG_PROFILE");
        unsetenv("SNUG_REPORT");
    }
    if (contender && !contender->preload)
        process_exec(trial->linked_path, trial->argv);
    process_exec(trial->path ? trial->path : trial->argv[0], trial->argv);
}

bool trial_has_loaded(const struct run *run)
{
    return lseek(run->owner_log, 0, SEEK_END) > 0;
}

struct outcome trial_finish(struct run *run, bool is_status_good)
{
    struct outcome outcome = {
        .seconds = stopwatch_now() - run->started,
        .usage = run->job.usage,
        .exit_status = -1,
    };
    outcome.leaves_processes = job_release(&run->job);
    outcome.output = text_read(run->output);
    if (!is_status_good)
        outcome.failure = explain_status(run->job.status, run->errors);
    else if (run->contender)
        outcome.failure = check_owner(run);
    if (!is_status_good && WIFEXITED(run->job.status))
        outcome.exit_status = WEXITSTATUS(run->job.status);

    close(run->input);
    close(run->output);
    close(run->errors);
    close(run->owner_log);
    return outcome;
}

struct outcome trial_run(const struct trial *trial, const struct contender *contender)
{
    struct run run = trial_start(trial, contender);
    if (job_wait(&run.job, trial->timeout ? (double)trial->timeout : INFINITY))
        return trial_finish(&run, run.job.status == W_EXITCODE(trial->exit_status, 0));

    job_stop(&run.job);
    struct outcome outcome = trial_finish(&run, false);
    outcome_clear(&outcome);
    return (struct outcome){.failure = text_format("still running after %u s", trial->timeout),
                            .exit_status = -1};
}

void outcome_clear(struct outcome *outcome)
{
    free(outcome->failure);
    free(outcome->output);
    *outcome = (struct outcome){};
}
