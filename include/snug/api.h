/* Declaration helpers shared by snug's headers. Nothing here is for users. */
#ifndef SNUG_API_H
#define SNUG_API_H

/* clang-format off */
#ifdef __cplusplus
#define SNUG_BEGIN_DECLS extern "C" {
#define SNUG_END_DECLS }
#define SNUG_ALIGNOF(type) alignof(type)
#else
#define SNUG_BEGIN_DECLS
#define SNUG_END_DECLS
#define SNUG_ALIGNOF(type) _Alignof(type)
#endif
/* clang-format on */

#define SNUG_API __attribute__((visibility("default")))

/* No alloc_size: it would make fortified programs abort when they use a block's slack. */
#define SNUG_ALLOCATES __attribute__((malloc, warn_unused_result))

/* Keeps GCC from warning that a function might read a block that is still uninitialised. */
#if __GNUC__ >= 11
#define SNUG_ONLY_ADDRESS(argument) __attribute__((access(none, argument)))
#else
#define SNUG_ONLY_ADDRESS(argument)
#endif

#define SNUG_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SNUG_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
