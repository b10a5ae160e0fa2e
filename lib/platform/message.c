#include "platform/message.h"

#include "platform/keep_errno.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void message_print(const char *format, ...)
{
    KEEP_ERRNO;
    char line[256] = "snug: ";
    size_t length = strlen(line);

    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);

    length = strlen(line);
    line[length++] = '\n';
    while (write(STDERR_FILENO, line, length) < 0 && errno == EINTR)
        continue;
}

const char *message_of_errno(void)
{
#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 232
    return strerrordesc_np(errno);
#else
    return strerror(errno);
#endif
}

void message_abort(const char *fault, const void *address)
{
    message_print("%s: %p", fault, address);
    abort();
}
