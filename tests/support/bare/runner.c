/* Runs each test in a child of its own and prints "ok NAME" or "not ok NAME". It never allocates,
 * so every test starts on a cold heap. As in Criterion, CRITERION_TEST_PATTERN picks tests. */
#include "criterion/criterion.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FAILED_CHECK = 101, HANG_SECONDS = 600 };

static struct bare_test *first_test;
static struct bare_test **last_link = &first_test;
static bool complained;

void bare_register(struct bare_test *test)
{
    *last_link = test;
    last_link = &test->next;
}

void bare_complain(const char *file, int line, const char *condition, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: failed: %s", file, line, condition);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    complained = true;
}

void bare_stop(void)
{
    _exit(FAILED_CHECK);
}

[[noreturn]] static void run_in_child(const struct bare_test *test)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    /* Emulators are too slow for a test's own timeout; only a hang should end it. */
    alarm(HANG_SECONDS);
    if (test->options.init)
        test->options.init();
    test->body();
    if (test->options.fini)
        test->options.fini();
    exit(complained ? FAILED_CHECK : 0);
}

static bool passes(const struct bare_test *test)
{
    pid_t child = fork();
    if (child == 0)
        run_in_child(test);
    int status;
    if (child < 0 || waitpid(child, &status, 0) != child)
        return false;
    if (WIFEXITED(status))
        return test->options.signal == 0 && WEXITSTATUS(status) == test->options.exit_code;
    if (WTERMSIG(status) != test->options.signal)
        fprintf(stderr, "%s: %s\n", test->name, strsignal(WTERMSIG(status)));
    return WTERMSIG(status) == test->options.signal;
}

int main(void)
{
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
    const char *pattern = getenv("CRITERION_TEST_PATTERN");

    int run = 0;
    int failed = 0;
    for (const struct bare_test *test = first_test; test; test = test->next) {
        if (pattern && fnmatch(pattern, test->name, 0) != 0)
            continue;
        bool passed = passes(test);
        printf("%s %s\n", passed ? "ok" : "not ok", test->name);
        run++;
        failed += !passed;
    }
    return run == 0 || failed > 0;
}
