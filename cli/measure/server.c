#include "measure/server.h"

#include "measure/probe/stopwatch.h"
#include "measure/text.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

/* With no `ready` command, a load that fails within `refusal_seconds` is taken to have come too
 * soon, for the server's first `start_seconds`. */
static const double pause_seconds = 0.05, refusal_seconds = 0.5, start_seconds = 10;
static const double ready_seconds = 60;

/* Runs `command` until it succeeds, or fails after running for `longest_refusal`, or the server has
 * ended or had `seconds` to start. */
static struct outcome persist(const char *command, struct trial trial, struct run *server,
                              double longest_refusal, double seconds)
{
    trial.argv = (const char *[]){"/bin/sh", "-c", command, nullptr};
    trial.output = TRIAL_DISCARDED;
    for (;;) {
        struct outcome outcome = trial_run(&trial, nullptr);
        if (!outcome.failure || outcome.exit_status < 0 || outcome.seconds > longest_refusal ||
            stopwatch_now() - server->started > seconds || job_wait(&server->job, pause_seconds))
            return outcome;
        outcome_clear(&outcome);
    }
}

static void blame(struct outcome *outcome, const char *culprit)
{
    char *cause = outcome->failure;
    outcome->failure = cause ? text_format("%s: %s", culprit, cause) : nullptr;
    free(cause);
}

static struct outcome drive(const struct trial *trial, struct run *server)
{
    while (!job_wait(&server->job, pause_seconds) && !trial_has_loaded(server) &&
           stopwatch_now() - server->started < start_seconds)
        continue;
    if (trial->ready) {
        double seconds = trial->timeout ? (double)trial->timeout : ready_seconds;
        struct outcome ready = persist(trial->ready, (struct trial){.timeout = (unsigned)seconds},
                                       server, seconds, seconds);
        if (ready.failure) {
            blame(&ready, "the server never became ready");
            ready.exit_status = -1;
            return ready;
        }
        outcome_clear(&ready);
    }
    struct trial load = {.exit_status = trial->exit_status, .timeout = trial->timeout};
    struct outcome outcome =
        persist(trial->load, load, server, refusal_seconds, trial->ready ? 0 : start_seconds);
    blame(&outcome, "the load");
    return outcome;
}

/* Servers answer SIGTERM with all sorts of exit status, so only a crash counts against one. */
static bool has_stopped_cleanly(int status)
{
    return WIFEXITED(status) || WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGKILL;
}

struct outcome server_run(const struct trial *trial, const struct contender *contender)
{
    struct run run = trial_start(trial, contender);
    struct outcome load = drive(trial, &run);
    bool has_ended_early = job_wait(&run.job, 0);
    job_stop(&run.job);
    struct outcome server =
        trial_finish(&run, !has_ended_early && has_stopped_cleanly(run.job.status));
    if (server.failure) {
        blame(&server,
              has_ended_early ? "the server must stay in the foreground, but ended" : "the server");
        server.exit_status = -1;
        outcome_clear(&load);
        return server;
    }
    load.usage = server.usage;
    outcome_clear(&server);
    return load;
}
