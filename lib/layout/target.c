/* The built-in targets, each as its platform's usual compiler sees it. */
#include "layout/target.h"

#include <snug/align.h>
#include <string.h>

/* clang-format off */
/*                      bool    char    short   int     long    llong   int128
 *                      float   double  long double     pointer */
#define LP64(...)     {{1, 1}, {1, 1}, {2, 2}, {4, 4}, {8, 8}, {8, 8}, {16, 16}, \
                       {4, 4}, {8, 8}, {__VA_ARGS__},  {8, 8}}
#define ILP32(...)    {{1, 1}, {1, 1}, {2, 2}, {4, 4}, {4, 4}, {8, 8}, {0, 0}, \
                       {4, 4}, {8, 8}, {__VA_ARGS__},  {4, 4}}
#define LLP64         {{1, 1}, {1, 1}, {2, 2}, {4, 4}, {4, 4}, {8, 8}, {16, 16}, \
                       {4, 4}, {8, 8}, {8, 8},         {8, 8}}
#define I386          {{1, 1}, {1, 1}, {2, 2}, {4, 4}, {4, 4}, {8, 4}, {0, 0}, \
                       {4, 4}, {8, 4}, {12, 4},        {4, 4}}
#define WASM32        {{1, 1}, {1, 1}, {2, 2}, {4, 4}, {4, 4}, {8, 8}, {16, 16}, \
                       {4, 4}, {8, 8}, {16, 16},       {4, 4}}
#define MSP430        {{1, 1}, {1, 1}, {2, 2}, {2, 2}, {4, 2}, {8, 2}, {0, 0}, \
                       {4, 2}, {8, 2}, {8, 2},         {2, 2}}
#define AVR           {{1, 1}, {1, 1}, {2, 1}, {2, 1}, {4, 1}, {8, 1}, {0, 0}, \
                       {4, 1}, {4, 1}, {8, 1},         {2, 1}}

/* NOLINTBEGIN(bugprone-macro-parentheses): `types` is an initialiser. */
#define TARGET(called, rule_set, types, biggest, atomic, line) \
    .name = (called), .rules = SNUG_RULES_##rule_set, .scalars = types, .max_align = (biggest), \
    .max_atomic = (atomic), .cache_line = (line)
/* NOLINTEND(bugprone-macro-parentheses) */

static const snug_target targets[] = {
    {TARGET("x86_64-linux-gnu",       GCC,       LP64(16, 16),  16, 16, 64)},
    {TARGET("i386-linux-gnu",         GCC,       I386,          16, 16, 64)},
    {TARGET("aarch64-linux-gnu",      GCC,       LP64(16, 16),  16, 16, 64),
     .unnamed_bit_fields_align = true},
    {TARGET("arm-none-eabi",          GCC,       ILP32(8, 8),    8, 16, 32),
     .unnamed_bit_fields_align = true, .short_enums = true},
    {TARGET("arm64-apple-macos",      CLANG,     LP64(8, 8),    16, 16, 128)},
    {TARGET("x86_64-pc-windows-msvc", MICROSOFT, LLP64,         16, 16, 64)},
    {TARGET("i686-pc-windows-msvc",   MICROSOFT, ILP32(8, 8),   16,  8, 64)},
    {TARGET("riscv32",                GCC,       ILP32(16, 16), 16, 16, 64)},
    {TARGET("wasm32",                 CLANG,     WASM32,        16,  8, 64)},
    {TARGET("msp430",                 GCC,       MSP430,         2, 16, 64)},
    {TARGET("avr",                    GCC,       AVR,            1, 16, 64),
     .bit_fields_ignore_type = true},
};
/* clang-format on */

const snug_target *snug_target_at(size_t index)
{
    return index < sizeof targets / sizeof *targets ? &targets[index] : nullptr;
}

const snug_target *snug_target_find(const char *name)
{
    for (size_t i = 0; name && snug_target_at(i); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    return nullptr;
}

const snug_target *snug_target_native(void)
{
#if defined(__linux__) && defined(__x86_64__) && defined(__LP64__)
    return snug_target_find("x86_64-linux-gnu");
#elif defined(__linux__) && defined(__i386__)
    return snug_target_find("i386-linux-gnu");
#elif defined(__linux__) && defined(__aarch64__) && defined(__LP64__)
    return snug_target_find("aarch64-linux-gnu");
#elif defined(__APPLE__) && defined(__aarch64__)
    return snug_target_find("arm64-apple-macos");
#else
    return nullptr;
#endif
}

bool snug_target_is_valid(const snug_target *target)
{
    for (size_t kind = 0; kind < SNUG_SCALAR_KINDS; kind++) {
        snug_scalar scalar = target->scalars[kind];
        bool is_integer = kind <= SNUG_TYPE_INT128;
        if (scalar.size && (!snug_is_power_of_two(scalar.align) ||
                            (is_integer && !snug_is_power_of_two(scalar.size))))
            return false;
    }
    return (unsigned)target->rules <= SNUG_RULES_CLANG_MICROSOFT &&
           target->scalars[SNUG_TYPE_POINTER].size && snug_is_power_of_two(target->max_align) &&
           (!target->pack || snug_is_power_of_two(target->pack));
}

uint64_t snug_target_max_size(const snug_target *target)
{
    unsigned bytes = target->scalars[SNUG_TYPE_POINTER].size;
    return bytes < 8 ? (UINT64_C(1) << (8 * bytes - 1)) - 1 : SNUG_LAYOUT_MAX_SIZE;
}

snug_scalar snug_target_integer(const snug_target *target, uint64_t size)
{
    for (size_t kind = SNUG_TYPE_CHAR; kind <= SNUG_TYPE_INT128; kind++)
        if (target->scalars[kind].size == size)
            return target->scalars[kind];
    return (snug_scalar){0, 0};
}

static bool enum_fits(const snug_type *type, unsigned size)
{
    if (size >= 8)
        return true;
    uint64_t highest = UINT64_MAX >> (64 - 8 * size);
    if (type->min >= 0)
        return type->max <= highest;
    return type->max <= highest / 2 && ~(uint64_t)type->min <= highest / 2;
}

snug_scalar snug_target_enum(const snug_target *target, const snug_type *type)
{
    /* Microsoft's compiler truncates the enumerators instead of widening the type. */
    if (target_is_microsoft(target))
        return target->scalars[SNUG_TYPE_INT];
    size_t kind = type->packed || target->short_enums ? SNUG_TYPE_CHAR : SNUG_TYPE_INT;
    for (; kind < SNUG_TYPE_LONG_LONG; kind++)
        if (target->scalars[kind].size && enum_fits(type, target->scalars[kind].size))
            break;
    return target->scalars[kind];
}
