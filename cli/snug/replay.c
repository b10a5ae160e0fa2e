#include "replay.h"

#include "measure/process.h"

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The recording comes first, so it holds all that the command has seen whenever this is killed. */
[[noreturn]] static void record(int recording, int command)
{
    static char chunk[1 << 16];
    ssize_t length;
    while ((length = read(STDIN_FILENO, chunk, sizeof chunk)) > 0)
        if (write(recording, chunk, (size_t)length) != length ||
            write(command, chunk, (size_t)length) != length)
            _exit(EXIT_FAILURE);
    _exit(length ? EXIT_FAILURE : EXIT_SUCCESS);
}

struct replay replay_start(void)
{
    struct stat status;
    if (isatty(STDIN_FILENO) || fstat(STDIN_FILENO, &status) ||
        (fcntl(STDIN_FILENO, F_GETFL) & O_ACCMODE) == O_WRONLY)
        return (struct replay){};
    if (S_ISCHR(status.st_mode) || (S_ISREG(status.st_mode) && !lseek(STDIN_FILENO, 0, SEEK_CUR))) {
        const char *path = process_fd_path(STDIN_FILENO);
        return (struct replay){.first = path, .later = path};
    }

    int recording = process_scratch_file(), ends[2];
    if (pipe2(ends, O_CLOEXEC))
        err(EXIT_FAILURE, "pipe");
    pid_t recorder = process_fork(SIGKILL);
    if (!recorder)
        record(recording, ends[1]);
    close(ends[1]);
    return (struct replay){process_fd_path(ends[0]), process_fd_path(recording), recorder};
}

void replay_stop_recording(struct replay *replay)
{
    if (!replay->recorder)
        return;
    kill(replay->recorder, SIGKILL);
    int status = process_wait(replay->recorder);
    if (WIFEXITED(status) && WEXITSTATUS(status))
        errx(EXIT_FAILURE, "cannot record standard input for the later runs");
    replay->recorder = 0;
}
