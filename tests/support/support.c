#include "support/support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

void requirement_failed(const char *file, int line, const char *condition, const char *format, ...)
{
    char detail[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s:%d: required: %s%s\n", file, line, condition, detail);
    abort();
}

/* SplitMix64. */
uint64_t random_next(uint64_t *state)
{
    uint64_t mixed = *state += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
}

size_t random_below(uint64_t *state, size_t limit)
{
    return (size_t)(random_next(state) % limit);
}

size_t random_size(uint64_t *state, size_t limit)
{
    size_t doublings = 64 - (size_t)__builtin_clzll(limit);
    return 1 + random_below(state, limit >> random_below(state, doublings));
}

void random_shuffle(uint64_t *state, void **blocks, size_t count)
{
    for (; count > 1; count--) {
        size_t chosen = random_below(state, count);
        void *last = blocks[count - 1];
        blocks[count - 1] = blocks[chosen];
        blocks[chosen] = last;
    }
}

bool bytes_are(const void *block, size_t size, int value)
{
    const unsigned char *bytes = block;
    return size == 0 || (bytes[0] == (unsigned char)value && !memcmp(bytes, bytes + 1, size - 1));
}

pthread_t thread_start(void *(*body)(void *), void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 512 * KIB);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, body, argument);
    REQUIRE(error == 0, "%s", strerror(error));
    pthread_attr_destroy(&attributes);
    return thread;
}

void *thread_join(pthread_t thread)
{
    void *result;
    REQUIRE(pthread_join(thread, &result) == 0);
    return result;
}

bool child_succeeds(pid_t child)
{
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}
