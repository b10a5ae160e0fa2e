/* `KEEP_ERRNO;` puts errno back as it was when the enclosing block ends. */
#ifndef SNUG_KEEP_ERRNO_H
#define SNUG_KEEP_ERRNO_H

#include <errno.h>

static inline void restore_errno(const int *saved)
{
    errno = *saved;
}

#define KEEP_ERRNO __attribute__((cleanup(restore_errno), unused)) const int saved_errno = errno

#endif
