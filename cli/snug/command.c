#include "command.h"

#include "profile/private_file.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* Keeps our own files off the numbers of standard streams that the user has closed. Writing to one
 * still fails, and a program that we exec still finds it closed. */
void command_start(void)
{
    int fd;
    do
        fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
    while (fd >= 0 && fd <= STDERR_FILENO);
    close(fd);
    argp_err_exit_status = EXIT_USAGE;
}

error_t command_parse_program(int key, struct argp_state *state, const char *const **program)
{
    if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "missing the command to run");
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    *program = (const char *const *)state->argv + state->next - 1;
    state->next = state->argc;
    return 0;
}

FILE *command_open_output(const char *path, int fd)
{
    fd = path ? private_file_open(path) : fcntl(fd, F_DUPFD_CLOEXEC, 0);
    FILE *stream = fd < 0 ? nullptr : fdopen(fd, "w");
    if (!stream)
        err(EXIT_FAILURE, "cannot write to '%s'", path ? path : "the output");
    return stream;
}

void command_close_output(FILE *stream)
{
    if (ferror(stream) | fclose(stream))
        err(EXIT_FAILURE, "cannot write the output");
}
