#include "supervisor.h"

#include "measure/process.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A terminal signals the whole process group, so the child has those already; but it tells only
 * the session's leader of a hang-up. What the child itself sends is not sent back. */
static bool is_for_child(const siginfo_t *signal, pid_t child)
{
    if (signal->si_code <= 0)
        return signal->si_pid != child;
    return signal->si_signo == SIGALRM || (signal->si_signo == SIGHUP && getsid(0) == getpid());
}

pid_t supervisor_fork(void)
{
    sigset_t all, inherited;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &inherited);
    pid_t child = process_fork(SIGKILL);
    if (!child)
        sigprocmask(SIG_SETMASK, &inherited, nullptr);
    return child;
}

int supervisor_wait(pid_t child, struct rusage *usage)
{
    sigset_t all;
    sigfillset(&all);
    /* The far end of a pipe must see it close when the child closes it. */
    close(STDIN_FILENO);
    close(STDOUT_FILENO);

    for (;;) {
        siginfo_t signal;
        int status;
        if (sigwaitinfo(&all, &signal) > 0 && is_for_child(&signal, child))
            kill(child, signal.si_signo);
        pid_t changed;
        do /* past any orphans */
            changed = wait4(-1, &status, WNOHANG | WUNTRACED, usage);
        while (changed > 0 && changed != child);
        if (changed != child)
            continue;
        if (!WIFSTOPPED(status))
            return status;
        if (WSTOPSIG(status) != SIGSTOP)
            raise(SIGSTOP); /* job control: the shell waits for this process to stop */
    }
}

static bool has_children(void)
{
    pid_t ended;
    do
        ended = waitpid(-1, nullptr, WNOHANG);
    while (ended > 0);
    return ended == 0;
}

/* A child from before our exec, such as a shell's >(tee), would pass for an orphan and may wait for
 * our output. A new process has none. */
void supervisor_adopt_orphans(void)
{
    pid_t successor = has_children() ? supervisor_fork() : 0;
    if (successor)
        supervisor_exit(supervisor_wait(successor, nullptr));
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void supervisor_wait_for_orphans(void)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGHUP);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    const struct timespec patience = {.tv_sec = 1};
    for (bool has_said = false; has_children();) {
        int number = sigtimedwait(&awaited, nullptr, has_said ? nullptr : &patience);
        if (number > 0 && number != SIGCHLD)
            return;
        if (number < 0 && !has_said)
            warnx("waiting for what the command left running; interrupt to stop waiting");
        has_said |= number < 0;
    }
}

void supervisor_exit(int status)
{
    if (WIFEXITED(status))
        exit(WEXITSTATUS(status));

    /* A core file of this process would replace the child's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    exit(128 + WTERMSIG(status));
}
