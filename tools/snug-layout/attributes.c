#include "attributes.h"

#include "cursor.h"
#include "flags.h"
#include "pragmas.h"
#include <string.h>

void questions_init(struct questions *questions)
{
    *questions = (struct questions){
        .numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .expressions = g_ptr_array_new_with_free_func(g_free),
        .scopes = g_array_new(FALSE, FALSE, sizeof(CXCursor)),
        .answers = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
        .packs = pragmas_new(),
    };
}

void questions_clear(struct questions *questions)
{
    g_hash_table_unref(questions->numbers);
    g_ptr_array_unref(questions->expressions);
    g_array_unref(questions->scopes);
    g_array_unref(questions->answers);
    g_hash_table_unref(questions->packs);
}

static uint64_t ask(struct questions *questions, CXCursor declaration, const char *expression)
{
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    g_autofree char *key = g_strdup_printf("%p %s", cursor_key(scope), expression);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(questions->numbers, key));
    if (number)
        return g_array_index(questions->answers, uint64_t, number - 1);
    g_ptr_array_add(questions->expressions, g_strdup(expression));
    g_array_append_val(questions->scopes, scope);
    g_array_set_size(questions->answers, questions->scopes->len);
    g_hash_table_insert(questions->numbers, g_steal_pointer(&key),
                        GUINT_TO_POINTER(questions->scopes->len));
    return 0;
}

/* Wraps `text` so that C++ looks names up as in `scope`: inside its namespaces and, if asked,
 * in classes derived from its classes. */
static void enter_scope(GString *text, CXCursor scope, guint number, bool classes)
{
    for (int depth = 0; clang_isDeclaration(scope.kind); depth++) {
        g_autofree char *name = cursor_name(scope);
        g_autofree char *opening = NULL;
        if (scope.kind == CXCursor_Namespace) {
            opening = g_strdup_printf("namespace %s { ", name);
        } else if (classes && cursor_is_record(scope) && *name) {
            g_autofree char *type = take_string(clang_getTypeSpelling(clang_getCursorType(scope)));
            opening = g_strdup_printf("struct snug_scope_%u_%d : %s { ", number, depth, type);
        }
        if (opening)
            g_string_append(g_string_prepend(text, opening), " };");
        scope = clang_getCursorSemanticParent(scope);
    }
}

static void pose(GString *source, const struct questions *questions, guint number, bool scoped,
                 bool classes)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "static const long snug_answer_%u%s = (%s);", number, classes ? "_" : "",
                    (const char *)questions->expressions->pdata[number]);
    if (scoped)
        enter_scope(line, CURSOR_AT(questions->scopes, number), number, classes);
    g_string_append_printf(source, "\n\n%s", line->str);
}

/* True if any was open. */
static bool pose_open_questions(GString *source, const struct questions *questions, bool scoped)
{
    bool any = false;
    for (guint i = 0; i < questions->answers->len; i++)
        if (!g_array_index(questions->answers, uint64_t, i)) {
            any = true;
            if (scoped)
                pose(source, questions, i, true, true);
            pose(source, questions, i, scoped, false);
        }
    return any;
}

void questions_answer(struct questions *questions, const char *path, const GString *text,
                      const struct toolchain *toolchain)
{
    g_autoptr(GPtrArray) flags = flags_new();
    flags_append(flags, toolchain->flags);
    flags_add(flags, "-ferror-limit=0");
    flags_add(flags, "-fno-access-control");
    /* Plain arithmetic needs none of the file, which saves parsing it again. */
    for (int with_file = 0; with_file <= 1; with_file++) {
        g_autoptr(GString) source = g_string_new_len(text->str, with_file ? (gssize)text->len : 0);
        g_string_append(source, "\n\ntypedef char snug_bare_aligned __attribute__((aligned));");
        if (!pose_open_questions(source, questions, with_file && toolchain->is_cxx))
            return;
        g_auto(Unit) unit = unit_parse(path, source, flags);
        unit_read_constants(&unit, "snug_answer_", (uint64_t *)(void *)questions->answers->data,
                            questions->answers->len);
    }
}

/* What follows the next name of an alignment attribute in a printed declaration, or NULL. */
static const char *next_alignment(const char *text)
{
    static const char *const spellings[] = {" __attribute__((aligned", " [[gnu::aligned",
                                            " _Alignas", " alignas", " __declspec(align"};
    for (; (text = strchr(text, ' ')); text++)
        for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
            if (g_str_has_prefix(text, spellings[i]) && strchr("()]", text[strlen(spellings[i])]))
                return text + strlen(spellings[i]);
    return NULL;
}

static char *argument_at(const char *text)
{
    size_t length = 0;
    for (int depth = *text == '('; depth > 0 && text[length + 1];) {
        length++;
        depth += (text[length] == '(') - (text[length] == ')');
    }
    /* With no argument, the attribute means the target's usual strictest alignment. */
    return length > 1 ? g_strndup(text + 1, length - 1) : g_strdup("_Alignof(snug_bare_aligned)");
}

static void read_alignments(CXCursor declaration, unsigned expected, struct questions *questions,
                            struct attributes *attributes)
{
    g_autofree char *printed = cursor_print(declaration);
    g_autofree char *spaced = g_strconcat(" ", printed, NULL);
    unsigned known = 0;
    for (const char *at = spaced; (at = next_alignment(at));) {
        g_autofree char *expression = argument_at(at);
        guint64 value;
        bool is_number = g_ascii_string_to_unsigned(expression, 10, 0, UINT32_MAX, &value, NULL);
        if (!is_number)
            value = ask(questions, declaration, expression);
        known += is_number || value;
        attributes->align = MAX(attributes->align, value);
    }
    if (known != expected)
        attributes->unsupported = "an alignment whose value cannot be read";
}

struct attributes attributes_of(CXCursor declaration, struct questions *questions)
{
    struct attributes attributes = {0};
    if (!clang_Cursor_hasAttrs(declaration))
        return attributes;
    unsigned alignments = 0;
    bool has_others = false;
    g_autoptr(GArray) children = cursor_children(declaration);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = CURSOR_AT(children, i);
        alignments += child.kind == CXCursor_AlignedAttr;
        attributes.packed |= child.kind == CXCursor_PackedAttr;
        if (child.kind == CXCursor_UnexposedAttr) {
            bool is_written = !clang_Range_isNull(clang_getCursorExtent(child));
            has_others |= is_written;
            attributes.under_pragma |= !is_written;
        }
    }
    if (alignments)
        read_alignments(declaration, alignments, questions, &attributes);

    g_autofree char *printed = has_others ? cursor_print(declaration) : g_strdup("");
    if (strstr(printed, "no_unique_address]]"))
        attributes.unsupported = "[[no_unique_address]]";
    if (strstr(printed, "ms_struct))") || strstr(printed, "ms_struct]]"))
        attributes.unsupported = "the ms_struct attribute";
    return attributes;
}

bool attributes_include_aligned(CXCursor declaration)
{
    if (!clang_Cursor_hasAttrs(declaration))
        return false;
    g_autoptr(GArray) children = cursor_children(declaration);
    for (guint i = 0; i < children->len; i++)
        if (CURSOR_AT(children, i).kind == CXCursor_AlignedAttr)
            return true;
    return false;
}
