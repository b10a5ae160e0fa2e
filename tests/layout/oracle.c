/* Checks the engine against a compiler on seeded random records. compilers.sh drives it.
 *
 *   oracle TARGET RULES SEED COUNT source        C that asserts every size and offset
 *   oracle TARGET RULES SEED COUNT check OBJECT  finds the bit-fields in that source's object file
 *   oracle TARGET RULES SEED COUNT header        the records alone
 *   oracle TARGET RULES SEED COUNT rows          the layouts of those, as in worked-examples.tsv
 *
 * RULES is `usual`, `clang` for clang where it is not the usual compiler, or `old-avr` for
 * avr-gcc before version 10, whose long double is a double.
 *
 * offsetof cannot take a bit-field. So the source defines, after a text label, one object for each
 * bit-field with only that field's lowest bit set. This works in any object file format. */
#include "layout/sampler.h"
#include "support/support.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_SIZE = 32 }; /* the sampler's strictest alignment */

struct sample {
    const snug_type *record;
    size_t number;
    snug_layout layout;
    snug_place places[SAMPLER_MAX_MEMBERS];
};

static size_t count_bit_fields(const snug_type *record)
{
    size_t count = 0;
    for (size_t i = 0; i < record->member_count; i++)
        count += record->members[i].name && record->members[i].bit_field;
    return count;
}

static void print_assertions(const struct sample *sample)
{
    const snug_type *record = sample->record;
    /* Alignment as a member: i386 aligns a lone object more strictly. */
    printf("_Static_assert(sizeof(%s) == %" PRIu64
           " && __builtin_offsetof(struct { char c; %s m; }, m)"
           " == %" PRIu64,
           record->name, sample->layout.size, record->name, sample->layout.align);
    for (size_t i = 0; i < record->member_count; i++) {
        const snug_member *member = &record->members[i];
        if (!member->name && !member->bit_field && !member->type->members[0].bit_field)
            member = &member->type->members[0];
        if (member->name && !member->bit_field)
            printf(" && __builtin_offsetof(%s, %s) == %" PRIu64, record->name, member->name,
                   sample->places[i].bit_offset / 8);
    }
    printf(", \"%s\");\n", record->name);
}

static void print_objects(const struct sample *sample)
{
    const snug_type *record = sample->record;
    if (!count_bit_fields(record))
        return;
    printf("const struct { char label[%d]; %s each[%zu]; } object%zu = {\"<%s>\", {", LABEL_SIZE,
           record->name, count_bit_fields(record), sample->number, record->name);
    for (size_t i = 0; i < record->member_count; i++)
        if (record->members[i].name && record->members[i].bit_field)
            printf("{.%s = 1},", record->members[i].name);
    printf("}};\n");
}

static bool check_objects(const struct sample *sample, const unsigned char *file, size_t size)
{
    const snug_type *record = sample->record;
    if (!count_bit_fields(record))
        return true;
    char label[LABEL_SIZE] = {};
    snprintf(label, sizeof label, "<%s>", record->name);
    const unsigned char *object = memmem(file, size, label, sizeof label);
    REQUIRE(object, "%s is not in the object file", record->name);
    object += LABEL_SIZE;
    for (size_t i = 0; i < record->member_count; i++) {
        uint64_t bit = sample->places[i].bit_offset;
        if (!record->members[i].name || !record->members[i].bit_field)
            continue;
        if (object[bit / 8] != 1U << bit % 8) {
            printf("%s: %s is not at bit %" PRIu64 "\n", record->name, record->members[i].name,
                   bit);
            return false;
        }
        object += sample->layout.size;
    }
    return true;
}

static void print_row(const struct sample *sample, const char *target)
{
    printf("%s\t%s\t%" PRIu64 "\t%" PRIu64, target, sample->record->name, sample->layout.size,
           sample->layout.align);
    for (size_t i = 0; i < sample->record->member_count; i++)
        printf("%c%.10g", i ? ',' : '\t', (double)sample->places[i].bit_offset / 8);
    printf("\n");
}

int main(int argc, char **argv)
{
    REQUIRE(argc >= 6 && snug_target_find(argv[1]), "see the top of oracle.c for the arguments");
    snug_target target = *snug_target_find(argv[1]);
    bool as_clang = strcmp(argv[2], "clang") == 0 && target.rules == SNUG_RULES_GCC;
    if (as_clang)
        target.rules = SNUG_RULES_CLANG;
    if (strcmp(argv[2], "clang") == 0 && target.rules == SNUG_RULES_MICROSOFT)
        target.rules = SNUG_RULES_CLANG_MICROSOFT;
    if (strcmp(argv[2], "old-avr") == 0)
        target.scalars[SNUG_TYPE_LONG_DOUBLE] = target.scalars[SNUG_TYPE_DOUBLE];
    bool source = strcmp(argv[5], "source") == 0;
    bool header = strcmp(argv[5], "header") == 0;

    static unsigned char file[16 * MIB];
    size_t file_size = 0;
    if (argc > 6) {
        FILE *object = fopen(argv[6], "rb");
        REQUIRE(object, "cannot open %s", argv[6]);
        file_size = fread(file, 1, sizeof file, object);
        fclose(object);
    }

    /* max_atomic is the usual compiler's, so another compiler gets no atomics. */
    struct sampler sampler = {.target = &target,
                              .seed = strtoull(argv[3], nullptr, 10),
                              .source = source || header ? stdout : nullptr,
                              .max_members = 10,
                              .no_atomics = as_clang};
    sampler_start(&sampler);
    bool agrees = true;
    for (size_t i = 0, count = strtoul(argv[4], nullptr, 10); i < count; i++) {
        struct sample sample = {.record = sampler_next(&sampler), .number = i};
        snug_layout_error error;
        REQUIRE(snug_layout_of(&target, sample.record, &sample.layout, sample.places, &error), "%s",
                error.message);
        if (source) {
            print_assertions(&sample);
            print_objects(&sample);
        } else if (strcmp(argv[5], "check") == 0) {
            agrees &= check_objects(&sample, file, file_size);
        } else if (!header) {
            print_row(&sample, target.name);
        }
    }
    sampler_finish(&sampler);
    return !agrees;
}
