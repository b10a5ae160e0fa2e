/* What the engine asks of a target. A scalar of size 0 means that the target has no such type. */
#ifndef SNUG_LAYOUT_TARGET_H
#define SNUG_LAYOUT_TARGET_H

#include <snug/layout.h>

static inline bool target_is_microsoft(const snug_target *target)
{
    return target->rules == SNUG_RULES_MICROSOFT || target->rules == SNUG_RULES_CLANG_MICROSOFT;
}

bool snug_target_is_valid(const snug_target *target);
uint64_t snug_target_max_size(const snug_target *target);
snug_scalar snug_target_integer(const snug_target *target, uint64_t size);
snug_scalar snug_target_enum(const snug_target *target, const snug_type *type);

#endif
