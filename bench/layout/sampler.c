#include "layout/sampler.h"

#include "measure/probe/random.h"
#include <stdarg.h>

struct choice {
    const char *spelling;
    const snug_type *type;
};

#define ENUM_OF(...) (&(const snug_type){.kind = SNUG_TYPE_ENUM, __VA_ARGS__})
#define ALIGNED(of, to)                                                                            \
    (&(const snug_type){.kind = SNUG_TYPE_TYPEDEF, .element = (of), .align = (to)})
#define ATOMIC(of) (&(const snug_type){.kind = SNUG_TYPE_ATOMIC, .element = (of)})

static const char prelude[] = "enum small { SMALL = 200 };\n"
                              "enum negative { LOW = -129, HIGH = 5 };\n"
                              "enum wide { WIDE = 70000 };\n"
                              "enum __attribute__((packed)) tight { TIGHT = 300 };\n"
                              "typedef long long loose_long __attribute__((aligned(2)));\n"
                              "typedef int loose_int __attribute__((aligned(1)));\n"
                              "typedef long long firm_long __attribute__((aligned(8)));\n"
                              "typedef short strict_short __attribute__((aligned(8)));\n"
                              "typedef int strict_int __attribute__((aligned(32)));\n"
                              "struct three { char bytes[3]; };\n"
                              "struct pair { short a, b; };\n";

static const struct choice integers[] = {
    {"char", SNUG_SCALAR(CHAR)},           {"unsigned char", SNUG_SCALAR(INT8)},
    {"short", SNUG_SCALAR(SHORT)},         {"int", SNUG_SCALAR(INT)},
    {"unsigned", SNUG_SCALAR(INT)},        {"long", SNUG_SCALAR(LONG)},
    {"long long", SNUG_SCALAR(LONG_LONG)},
};

static const struct choice rare_integers[] = {
    {"_Bool", SNUG_SCALAR(BOOL)},
    {"__INT16_TYPE__", SNUG_SCALAR(INT16)},
    {"__INT32_TYPE__", SNUG_SCALAR(INT32)},
    {"__INT64_TYPE__", SNUG_SCALAR(INT64)},
    {"__SIZE_TYPE__", SNUG_SCALAR(INTPTR)},
    {"__int128", SNUG_SCALAR(INT128)},
    {"enum small", ENUM_OF(.max = 200)},
    {"enum negative", ENUM_OF(.min = -129, .max = 5)},
    {"enum wide", ENUM_OF(.max = 70000)},
    {"enum tight", ENUM_OF(.max = 300, .packed = true)},
    {"loose_long", ALIGNED(SNUG_SCALAR(LONG_LONG), 2)},
    {"loose_int", ALIGNED(SNUG_SCALAR(INT), 1)},
    {"firm_long", ALIGNED(SNUG_SCALAR(LONG_LONG), 8)},
    {"strict_short", ALIGNED(SNUG_SCALAR(SHORT), 8)},
    {"strict_int", ALIGNED(SNUG_SCALAR(INT), 32)},
};

static const struct choice others[] = {
    {"float", SNUG_SCALAR(FLOAT)},
    {"double", SNUG_SCALAR(DOUBLE)},
    {"long double", SNUG_SCALAR(LONG_DOUBLE)},
    {"void *", SNUG_SCALAR(POINTER)},
    {"double _Complex", SNUG_ARRAY_OF(SNUG_SCALAR(DOUBLE), 2)},
};

static const struct choice atomics[] = {
    {"_Atomic int", ATOMIC(SNUG_SCALAR(INT))},
    {"_Atomic long long", ATOMIC(SNUG_SCALAR(LONG_LONG))},
    {"_Atomic struct three",
     ATOMIC(SNUG_STRUCT_OF(SNUG_MEMBER("bytes", SNUG_ARRAY_OF(SNUG_SCALAR(CHAR), 3))))},
    {"_Atomic struct pair", ATOMIC(SNUG_STRUCT_OF(SNUG_MEMBER("a", SNUG_SCALAR(SHORT)),
                                                  SNUG_MEMBER("b", SNUG_SCALAR(SHORT))))},
};

[[gnu::format(printf, 2, 3)]] static void say(struct sampler *sampler, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (sampler->source)
        vfprintf(sampler->source, format, arguments);
    va_end(arguments);
}

static size_t below(struct sampler *sampler, size_t limit)
{
    return random_below(&sampler->seed, (uint32_t)limit);
}

static bool chance(struct sampler *sampler, size_t percent)
{
    return below(sampler, 100) < percent;
}

#define PICK(sampler, choices) (choices)[below(sampler, sizeof(choices) / sizeof *(choices))]

/* Of size 0 if the target lacks the type. */
static snug_layout layout_of(const struct sampler *sampler, const snug_type *type)
{
    snug_layout layout = {};
    snug_layout_of(sampler->target, type, &layout, nullptr, nullptr);
    return layout;
}

static struct choice pick_integer(struct sampler *sampler)
{
    struct choice choice =
        chance(sampler, 80) ? PICK(sampler, integers) : PICK(sampler, rare_integers);
    return layout_of(sampler, choice.type).size ? choice : integers[0];
}

static struct choice pick_type(struct sampler *sampler)
{
    const snug_type *nested = sampler->nestable[below(sampler, SAMPLER_NESTABLE)];
    if (nested && chance(sampler, 15))
        return (struct choice){nested->name, nested};
    if (!sampler->no_atomics && chance(sampler, 3))
        return PICK(sampler, atomics);
    return chance(sampler, 25) ? PICK(sampler, others) : pick_integer(sampler);
}

static void make_bit_field(struct sampler *sampler, snug_member *member, bool is_first)
{
    struct choice choice = pick_integer(sampler);
    size_t widest = 8 * (size_t)layout_of(sampler, choice.type).size;
    if (choice.type->kind == SNUG_TYPE_BOOL)
        widest = 1;
    size_t width = 1 + below(sampler, widest);
    if (chance(sampler, 20) && widest >= 8)
        width = widest >> below(sampler, 3);
    if (!is_first && chance(sampler, 20)) {
        member->name = nullptr;
        width = chance(sampler, 50) ? 0 : width;
    }
    member->type = choice.type;
    member->bit_field = true;
    member->width = (uint32_t)width;
    say(sampler, "%s %s : %zu", choice.spelling, member->name ? member->name : "", width);
}

static void make_object(struct sampler *sampler, snug_member *member, bool may_be_flexible)
{
    struct choice choice = pick_type(sampler);
    snug_layout layout = layout_of(sampler, choice.type);
    if (chance(sampler, 2)) {
        member->align = 32;
        say(sampler, "_Alignas(4 * 8) ");
    }
    member->type = choice.type;
    say(sampler, "%s %s", choice.spelling, member->name);
    if (layout.size % layout.align || !chance(sampler, 20))
        return;
    snug_type array = {.kind = SNUG_TYPE_ARRAY, .element = choice.type, .count = below(sampler, 8)};
    if (may_be_flexible && chance(sampler, 40)) {
        array.kind = SNUG_TYPE_FLEXIBLE;
        say(sampler, "[]");
    } else {
        say(sampler, "[%d]", (int)array.count);
    }
    member->type = snug_arena_memdup(sampler->arena, &array, sizeof array);
}

static void make_attributes(struct sampler *sampler, size_t percent, uint64_t *align, bool *packed)
{
    if (chance(sampler, percent)) {
        *packed = true;
        say(sampler, " __attribute__((packed))");
    }
    if (!*align && chance(sampler, percent)) {
        *align = 1U << below(sampler, 6);
        say(sampler, " __attribute__((aligned(%d)))", (int)*align);
    }
}

static snug_type *make_record(struct sampler *sampler, uint32_t pack, unsigned depth)
{
    snug_type *record = snug_arena_calloc(sampler->arena, 1, sizeof *record);
    record->kind = chance(sampler, 15) ? SNUG_TYPE_UNION : SNUG_TYPE_STRUCT;
    record->pack = pack;
    const char *keyword = record->kind == SNUG_TYPE_UNION ? "union" : "struct";
    if (depth == 0)
        record->name = snug_arena_printf(sampler->arena, "%s r%u", keyword, sampler->serial++);
    say(sampler, "%s {", depth ? keyword : record->name);

    size_t count = record->member_count = 1 + below(sampler, depth ? 3 : sampler->max_members);
    snug_member *members = snug_arena_calloc(sampler->arena, count, sizeof *members);
    record->members = members;
    size_t bit_fields = PICK(sampler, ((size_t[]){0, 0, 30, 60, 90}));
    for (size_t i = 0; i < count; i++) {
        snug_member *member = &members[i];
        say(sampler, " ");
        if (i > 0 && depth < 2 && chance(sampler, 5)) {
            member->type = make_record(sampler, pack, depth + 1);
        } else {
            member->name = snug_arena_printf(sampler->arena, "m%u", sampler->serial++);
            if (chance(sampler, bit_fields))
                make_bit_field(sampler, member, i == 0);
            else
                make_object(sampler, member,
                            i > 0 && i == count - 1 && !depth && record->kind == SNUG_TYPE_STRUCT);
            make_attributes(sampler, 4, &member->align, &member->packed);
        }
        say(sampler, ";");
    }
    say(sampler, " }");
    make_attributes(sampler, 10, &record->align, &record->packed);
    return record;
}

void sampler_start(struct sampler *sampler)
{
    sampler->seed = random_seed(sampler->seed, 0);
    sampler->arena = snug_arena_create(nullptr);
    say(sampler, "%s", prelude);
}

const snug_type *sampler_next(struct sampler *sampler)
{
    uint32_t pack = chance(sampler, 20) ? 1U << below(sampler, 5) : 0;
    if (pack)
        say(sampler, "#pragma pack(%u)\n", pack);
    const snug_type *record = make_record(sampler, pack, 0);
    say(sampler, ";\n%s", pack ? "#pragma pack()\n" : "");

    const snug_type *last = record->members[record->member_count - 1].type;
    if (last->kind != SNUG_TYPE_FLEXIBLE && layout_of(sampler, record).size <= 64)
        sampler->nestable[below(sampler, SAMPLER_NESTABLE)] = record;
    return record;
}

void sampler_finish(struct sampler *sampler)
{
    snug_arena_destroy(sampler->arena);
}
