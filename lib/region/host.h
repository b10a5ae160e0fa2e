/* All that arenas, pools and zones ask of a C library, and what stands in for it where there is
 * none. */
#ifndef SNUG_HOST_H
#define SNUG_HOST_H

#include <stddef.h>

#if __STDC_HOSTED__

#include "platform/message.h"

#include <errno.h>
#include <string.h>

#define host_abort message_abort
#define host_report(subject, fault) message_print("%s: %s", subject, fault)
#define host_copy memcpy
#define host_text_length strnlen

static inline void host_zero(void *bytes, size_t size)
{
    memset(bytes, 0, size);
}

static inline void *host_no_memory(void)
{
    errno = ENOMEM;
    return NULL;
}

static inline void *host_bad_argument(void)
{
    errno = EINVAL;
    return NULL;
}

#else

/* These processors have no trap instruction, and the compiler would call abort in its place. */
#if defined(__AVR__) || defined(__MSP430__)
#define host_abort(fault, address)                                                                 \
    for (;;)                                                                                       \
    (void)0
#else
#define host_abort(fault, address) __builtin_trap()
#endif

#define host_report(subject, fault) (void)0
#define host_no_memory() NULL
#define host_bad_argument() NULL

static inline void host_copy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = ((const char *)from)[i];
}

static inline size_t host_text_length(const char *text, size_t most)
{
    size_t length = 0;
    while (length < most && text[length])
        length++;
    return length;
}

static inline void host_zero(void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((char *)bytes)[i] = 0;
}

#endif

#endif
