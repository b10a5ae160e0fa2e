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

#define SNUG_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SNUG_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
