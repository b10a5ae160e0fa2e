#include "read/build.h"

#include "common/text.h"
#include "read/compiler.h"
#include "read/debug_record.h"
#include "read/edit.h"
#include "read/flags.h"
#include <inttypes.h>
#include <string.h>

/* Flags that spare the compiler its work on the functions and for its diagnostics, and leave its
 * macros as they are. */
static void spare_work(const struct input *input, GPtrArray *command)
{
    const char *level = flags_value(command, "-O");
    if (input->toolchain->compiler.traits.is_clang) {
        flags_add_words(command, "-Xclang -disable-llvm-passes");
        return;
    }
    flags_add_words(command,
                    "-fwhole-program -ftrack-macro-expansion=0 -fno-canonical-system-headers");
    if (!level || g_str_equal(level, "0"))
        flags_add_words(command, "-Og -U__OPTIMIZE__ -fno-inline");
    else if (text_matches(level, "|[1-9]"))
        flags_add(command, "-Og");
}

static Temporary *compile(const struct input *input, const GPtrArray *start, const char *source,
                          bool is_quick, GString *errors)
{
    const struct target_traits *traits = &input->toolchain->compiler.traits;
    g_autoptr(GPtrArray) command = flags_copy(start);
    if (is_quick)
        spare_work(input, command);
    flags_add(command, traits->has_dwarf_5 ? "-gdwarf-5" : "-gdwarf-4");
    flags_add(command, "-fno-eliminate-unused-debug-types");
    /* With GCC, strings in place save the assembler a label and a relocation each. */
    flags_add(command, traits->is_clang ? "-fstandalone-debug" : "-fno-merge-debug-strings");
    if (!traits->is_clang && input->toolchain->is_cxx)
        flags_add(command, "-femit-class-debug-always");
    return compiler_compile(command, input->directory, source, errors);
}

/* Writes a copy of the input, and has `command` look for its headers beside the original. */
static Temporary *write_copy(const struct input *input, const GArray *edits, GPtrArray *command)
{
    const char *path = path_resolve(input->path, input->directory);
    g_autofree char *directory = g_path_get_dirname(path);
    g_autofree char *escaped = g_strescape(path, nullptr);
    g_autofree char *marker = g_strdup_printf("#line 1 \"%s\"\n", escaped);
    g_autoptr(GString) text =
        edits_apply(edits, input->text->str, input->text->len, path, input->directory);
    g_ptr_array_insert(command, 1, g_strconcat("-iquote", directory, nullptr));
    return temporary_source(g_string_prepend(text, marker));
}

/* Finds `packed` as an attribute and `pack(` as a pragma, though also in comments. */
static bool mentions_packing(const char *text, size_t length)
{
    for (const char *at = text; (at = memmem(at, length - (size_t)(at - text), "pack", 4)); at++) {
        const char *start = at;
        while (start > text && start[-1] == '_')
            start--;
        const char *after = at + strlen(g_str_has_prefix(at, "packed") ? "packed" : "pack");
        if ((start == text || !g_ascii_isalnum(start[-1])) &&
            strchr("(),]/\\\r\n", after[strspn(after, "_ \t")]))
            return true;
    }
    return false;
}

static bool file_mentions_packing(const char *name, const char *directory)
{
    static GHashTable *answers;
    G_LOCK_DEFINE_STATIC(answers);
    void *path = (void *)(guintptr)path_resolve(name, directory);
    void *answer;
    G_LOCK(answers);
    if (!answers)
        answers = g_hash_table_new(nullptr, nullptr);
    if (!g_hash_table_lookup_extended(answers, path, nullptr, &answer)) {
        g_autofree char *text = nullptr;
        gsize length;
        answer = GINT_TO_POINTER(!g_file_get_contents(path, &text, &length, nullptr) ||
                                 mentions_packing(text, length));
        g_hash_table_insert(answers, path, answer);
    }
    G_UNLOCK(answers);
    return answer;
}

/* `rule_path` holds the rule for make that lists each file compiled. */
static bool may_ask_for_packing(const struct input *input, const GPtrArray *command,
                                const char *rule_path)
{
    g_autofree char *flags = flags_join(command);
    g_autofree char *rule = nullptr;
    g_auto(GStrv) words = nullptr;
    bool may_pack = !input->toolchain->compiler.traits.has_dwarf_5 || strstr(flags, "pack") ||
                    !g_file_get_contents(rule_path, &rule, nullptr, nullptr) ||
                    !g_shell_parse_argv(rule, nullptr, &words, nullptr);
    for (size_t i = 1; !may_pack && words[i]; i++)
        may_pack = file_mentions_packing(words[i], input->directory);
    return may_pack;
}

Temporary *build_object(const struct input *input, bool *may_pack, GString *errors)
{
    g_autoptr(GPtrArray) command = input_compiler_command(input);
    g_autoptr(Temporary) copy = input->needs_copy ? write_copy(input, nullptr, command) : nullptr;
    g_autoptr(Temporary) rule = temporary_new(".d");
    flags_add_words(command, "-MD -MT object -MF");
    flags_add(command, "%s", rule);
    Temporary *object = compile(input, command, copy ? copy : input->path, true, nullptr);
    *may_pack = !object || may_ask_for_packing(input, command, rule);
    /* Some inline assembly compiles only when it is fully optimised. */
    return object ? object : compile(input, command, copy ? copy : input->path, false, errors);
}

/* A header cannot be replaced where it is, so the file is first joined with all that it includes,
 * with its macros still unexpanded. */
static Temporary *write_joined(const struct input *input, const GArray *edits, GPtrArray *command,
                               GString *errors)
{
    bool is_clang = input->toolchain->compiler.traits.is_clang;
    g_autoptr(GPtrArray) joining = input_compiler_command(input);
    g_autoptr(Temporary) copy = input->needs_copy ? write_copy(input, nullptr, joining) : nullptr;
    g_autoptr(GString) joined = g_string_new(nullptr);
    flags_add_words(joining, is_clang ? "-w -E -frewrite-includes" : "-w -E -fdirectives-only");
    flags_add(joining, "%s", copy ? copy : input->path);
    if (!compiler_run(joining, input->directory, joined, errors))
        return nullptr;
    g_autoptr(GString) text = edits_apply(edits, joined->str, joined->len, "", input->directory);
    flags_remove(command, "-include*|-finput-charset=*");
    if (!is_clang)
        flags_add_words(command, "-fpreprocessed -fdirectives-only");
    return temporary_source(text);
}

Temporary *build_edited_object(const struct input *input, const GArray *edits, GString *errors)
{
    const char *path = path_resolve(input->path, input->directory);
    bool is_alone = true;
    for (guint i = 0; i < edits->len; i++)
        is_alone &= g_str_equal(g_array_index(edits, struct edit, i).path, path);
    g_autoptr(GPtrArray) command = input_compiler_command(input);
    g_autoptr(Temporary) source = is_alone && !input->toolchain->charset
                                      ? write_copy(input, edits, command)
                                      : write_joined(input, edits, command, errors);
    return source ? compile(input, command, source, true, errors) : nullptr;
}

/* Nested instances of templates are left out: they are many, and often cannot be spelled. */
static void list_nameable(struct debug_record *read, bool is_nested, GHashTable *seen,
                          GPtrArray *list)
{
    if ((is_nested && read->spelling && strchr(read->spelling, '<')) ||
        !g_hash_table_add(seen, read))
        return;
    if (read->spelling)
        g_ptr_array_add(list, read);
    for (size_t i = 0; i < read->record.member_count; i++)
        if (read->record.members[i].nested)
            list_nameable(debug_record_of(read->record.members[i].nested), true, seen, list);
}

/* Replaces the expressions that `errors` blame with 0; false if there are none. */
static bool withdraw_blamed(GPtrArray *expressions, const char *errors)
{
    static const char prefix[] = COMPILER_EXPRESSIONS ":";
    bool any = false;
    for (const char *at = errors; (at = strstr(at, prefix)); at++) {
        guint64 index = g_ascii_strtoull(at + strlen(prefix), nullptr, 10) - 1;
        if (index < expressions->len && !g_str_equal(expressions->pdata[index], "0")) {
            g_strlcpy(expressions->pdata[index], "0", sizeof "0");
            any = true;
        }
    }
    return any;
}

void build_ask_alignments(const struct input *input, const GPtrArray *records)
{
    /* _Alignof is a member's alignment, which differs on i386, but it understates a vector's. */
    static const char declarations[] =
        "#ifdef __cplusplus\n#define SNUG_ALIGN(...) __alignof__(__VA_ARGS__)\n#else\n"
        "#define SNUG_ALIGN(T) (__alignof__(T) > __BIGGEST_ALIGNMENT__ ? __alignof__(T) : "
        "_Alignof(T))\n"
        "#endif\n";
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GPtrArray) expressions = flags_new();
    for (guint i = 0; i < records->len; i++)
        list_nameable(records->pdata[i], false, seen, asked);
    /* The size guards against a name that has come to mean something else. */
    for (guint i = 0; i < asked->len; i++) {
        const struct debug_record *read = asked->pdata[i];
        flags_add(expressions, "sizeof(%s) == %" PRIu64 " ? 1 + __builtin_ctzl(SNUG_ALIGN(%s)) : 0",
                  read->spelling, read->record.layout.size, read->spelling);
    }

    g_autoptr(GPtrArray) command = input_compiler_command(input);
    g_autoptr(Temporary) copy = input->needs_copy ? write_copy(input, nullptr, command) : nullptr;
    g_autoptr(GPtrArray) scratch = scratch_new();
    uint8_t *values = SCRATCH_NEW(scratch, uint8_t, asked->len);
    g_autoptr(GString) errors = g_string_new(nullptr);
    spare_work(input, command);
    flags_add(command, "-include%s", copy ? copy : input->path);
    if (input->toolchain->is_cxx)
        flags_add(command, "-fno-access-control");
    while (asked->len && !compiler_evaluate(command, input->directory, declarations, expressions,
                                            values, nullptr, g_string_truncate(errors, 0)))
        if (!withdraw_blamed(expressions, errors->str))
            return;
    for (guint i = 0; i < asked->len; i++)
        if (values[i])
            ((struct debug_record *)asked->pdata[i])->known_align = UINT64_C(1) << (values[i] - 1);
}
