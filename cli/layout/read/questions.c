#include "read/questions.h"

#include "read/cursor.h"
#include "read/flags.h"
#include "read/pragmas.h"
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

uint64_t questions_ask(struct questions *questions, CXCursor declaration, const char *expression)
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

/* Anything but a plain chain of typedefs is taken to have one. */
static bool has_aligned_typedef(CXType type)
{
    while (type.kind == CXType_Typedef && !clang_Cursor_hasAttrs(clang_getTypeDeclaration(type)))
        type = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    return type.kind != clang_getCanonicalType(type).kind;
}

static bool is_mentioned(const struct questions *questions, const char *name)
{
    for (guint i = 0; i < questions->expressions->len; i++)
        if (strstr(questions->expressions->pdata[i], name))
            return true;
    return false;
}

/* Repeats the typedefs of scalars that the questions mention, as in aligned(sizeof(uint64_t)). */
static void repeat_typedefs(GString *source, const struct questions *questions)
{
    CXTranslationUnit tu = clang_Cursor_getTranslationUnit(CURSOR_AT(questions->scopes, 0));
    g_autoptr(GArray) declarations = cursor_children(clang_getTranslationUnitCursor(tu));
    for (guint i = 0; i < declarations->len; i++) {
        CXCursor alias = CURSOR_AT(declarations, i);
        if (alias.kind != CXCursor_TypedefDecl)
            continue;
        CXType type = clang_getCursorType(alias);
        CXType scalar = clang_getCanonicalType(type);
        g_autofree char *name = cursor_name(alias);
        if (scalar.kind < CXType_Bool || scalar.kind > CXType_LongDouble ||
            !is_mentioned(questions, name) || has_aligned_typedef(type))
            continue;
        g_autofree char *spelling = take_string(clang_getTypeSpelling(scalar));
        g_string_append_printf(source, "typedef %s %s;\n", spelling, name);
    }
}

void questions_answer(struct questions *questions, const Unit *unit, const char *path,
                      const GString *text, const struct toolchain *toolchain)
{
    g_autoptr(GPtrArray) flags = flags_new();
    flags_append(flags, toolchain->flags);
    flags_add(flags, "-ferror-limit=0");
    flags_add(flags, "-fno-access-control");
    /* Most expressions need little or none of the file, which saves parsing it again. */
    for (int with_file = 0; with_file <= 1; with_file++) {
        g_autoptr(GString) source = g_string_new_len(text->str, with_file ? (gssize)text->len : 0);
        if (!with_file && !toolchain->is_cxx)
            repeat_typedefs(source, questions);
        g_string_append(source,
                        "\n\ntypedef char " QUESTIONS_BARE_ALIGNED " __attribute__((aligned));");
        if (!pose_open_questions(source, questions, with_file && toolchain->is_cxx))
            return;
        g_auto(Unit) again = unit_parse_again(unit, path, source, flags, NULL);
        unit_read_constants(&again, "snug_answer_", (uint64_t *)(void *)questions->answers->data,
                            questions->answers->len);
    }
}
