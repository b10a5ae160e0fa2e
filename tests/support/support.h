/* What most heap tests need: sizes, seeded randomness, threads and a check that any thread may use.
 */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <pthread.h>
#include <snug/api.h>
#include <stddef.h>
#include <stdint.h>

SNUG_BEGIN_DECLS

constexpr size_t KIB = 1 << 10;
constexpr size_t MIB = 1 << 20;
constexpr size_t GIB = 1 << 30;

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Like cr_assert, but also for other threads, forked children and programs with no runner. */
#define REQUIRE(condition, ...)                                                                    \
    ((condition) ? (void)0 : requirement_failed(__FILE__, __LINE__, #condition, " " __VA_ARGS__))

[[noreturn, gnu::format(printf, 4, 5)]] void
requirement_failed(const char *file, int line, const char *condition, const char *format, ...);

uint64_t random_next(uint64_t *state);
size_t random_below(uint64_t *state, size_t limit);
/* From 1 to `limit`, each doubling equally likely. */
size_t random_size(uint64_t *state, size_t limit);
void random_shuffle(uint64_t *state, void **blocks, size_t count);

bool bytes_are(const void *block, size_t size, int value);

/* With a small stack, so that hundreds fit in a 32-bit process. */
pthread_t thread_start(void *(*body)(void *), void *argument);
void *thread_join(pthread_t thread);

/* Whether `child` exits with status 0. */
bool child_succeeds(pid_t child);

SNUG_END_DECLS

#endif
