/* The part of Criterion's interface that the library tests use, for the places where Criterion
 * cannot go: qemu-user, musl, static links, ThreadSanitizer, Valgrind, and tests that measure a
 * whole process. runner.c runs each test in a child of its own. */
#ifndef BARE_CRITERION_H
#define BARE_CRITERION_H

#include <snug/api.h>
#include <string.h>

SNUG_BEGIN_DECLS

struct bare_options {
    char unused; /* lets the initialiser be non-empty */
    void (*init)(void);
    void (*fini)(void);
    int signal;
    int exit_code;
    double timeout;
};

struct bare_test {
    const char *name;
    void (*body)(void);
    struct bare_options options;
    struct bare_test *next;
};

void bare_register(struct bare_test *test);

/* `format` starts with a space, so that a missing message is not an empty format. */
[[gnu::format(printf, 4, 5)]] void bare_complain(const char *file, int line, const char *condition,
                                                 const char *format, ...);
[[noreturn]] void bare_stop(void);

SNUG_END_DECLS

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define Test(suite, name, ...)                                                                     \
    static void suite##_##name##_body(void);                                                       \
    [[gnu::constructor]] static void suite##_##name##_register(void)                               \
    {                                                                                              \
        static struct bare_test test = {                                                           \
            #suite "/" #name, suite##_##name##_body, {0, __VA_ARGS__}};                            \
        bare_register(&test);                                                                      \
    }                                                                                              \
    static void suite##_##name##_body(void)

#define BARE_CHECK(then, condition, ...)                                                           \
    ((condition) ? (void)0 : (bare_complain(__FILE__, __LINE__, #condition, " " __VA_ARGS__), then))

#define cr_assert(...) BARE_CHECK(bare_stop(), __VA_ARGS__)
#define cr_assert_fail(...) cr_assert(0, __VA_ARGS__)
#define cr_assert_not(a, ...) cr_assert(!(a), __VA_ARGS__)
#define cr_assert_eq(a, b, ...) cr_assert((a) == (b), __VA_ARGS__)
#define cr_assert_neq(a, b, ...) cr_assert((a) != (b), __VA_ARGS__)
#define cr_assert_lt(a, b, ...) cr_assert((a) < (b), __VA_ARGS__)
#define cr_assert_leq(a, b, ...) cr_assert((a) <= (b), __VA_ARGS__)
#define cr_assert_gt(a, b, ...) cr_assert((a) > (b), __VA_ARGS__)
#define cr_assert_geq(a, b, ...) cr_assert((a) >= (b), __VA_ARGS__)
#define cr_assert_null(a, ...) cr_assert((a) == nullptr, __VA_ARGS__)
#define cr_assert_not_null(a, ...) cr_assert((a) != nullptr, __VA_ARGS__)
#define cr_assert_str_eq(a, b, ...) cr_assert(strcmp(a, b) == 0, __VA_ARGS__)

#define cr_expect(...) BARE_CHECK((void)0, __VA_ARGS__)
#define cr_expect_not(a, ...) cr_expect(!(a), __VA_ARGS__)
#define cr_expect_eq(a, b, ...) cr_expect((a) == (b), __VA_ARGS__)
#define cr_expect_neq(a, b, ...) cr_expect((a) != (b), __VA_ARGS__)
#define cr_expect_lt(a, b, ...) cr_expect((a) < (b), __VA_ARGS__)
#define cr_expect_leq(a, b, ...) cr_expect((a) <= (b), __VA_ARGS__)
#define cr_expect_gt(a, b, ...) cr_expect((a) > (b), __VA_ARGS__)
#define cr_expect_geq(a, b, ...) cr_expect((a) >= (b), __VA_ARGS__)
#define cr_expect_null(a, ...) cr_expect((a) == nullptr, __VA_ARGS__)
#define cr_expect_not_null(a, ...) cr_expect((a) != nullptr, __VA_ARGS__)
#define cr_expect_str_eq(a, b, ...) cr_expect(strcmp(a, b) == 0, __VA_ARGS__)

#endif
