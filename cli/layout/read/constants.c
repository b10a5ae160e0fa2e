#include "read/constants.h"

#include "read/cursor.h"
#include "read/flags.h"

void constants_init(struct constants *constants, bool is_cxx)
{
    *constants = (struct constants){
        .numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
        .expressions =
            g_string_new("\n\ntypedef char " CONSTANTS_BARE_ALIGNED " __attribute__((aligned));"),
        .values = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
        .is_cxx = is_cxx,
    };
}

void constants_clear(struct constants *constants)
{
    g_hash_table_unref(constants->numbers);
    g_string_free(constants->expressions, TRUE);
    g_array_unref(constants->values);
}

/* Wraps `text` so that C++ looks names up as in `scope`: inside its namespaces and, if asked,
 * in classes derived from its classes. */
static void enter_scope(GString *text, CXCursor scope, guint number, bool classes)
{
    for (int depth = 0; clang_isDeclaration(scope.kind); depth++) {
        g_autofree char *name = cursor_name(scope);
        g_autofree char *opening = nullptr;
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

uint64_t constants_value(struct constants *constants, CXCursor declaration, const char *expression)
{
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    g_autofree char *key = g_strdup_printf("%p %s", cursor_key(scope), expression);
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(constants->numbers, key));
    if (known)
        return g_array_index(constants->values, uint64_t, known - 1);
    guint number = constants->values->len;
    for (int classes = constants->is_cxx; classes >= 0; classes--) {
        g_autoptr(GString) line = g_string_new(nullptr);
        g_string_printf(line, "static const long snug_answer_%u_%d = (%s);", number, classes,
                        expression);
        enter_scope(line, scope, number, classes);
        g_string_append_printf(constants->expressions, "\n\n%s", line->str);
    }
    g_array_set_size(constants->values, number + 1);
    g_hash_table_insert(constants->numbers, g_steal_pointer(&key), GUINT_TO_POINTER(number + 1));
    return 0;
}

bool constants_evaluate(struct constants *constants, const Unit *unit, const struct input *input)
{
    if (constants->evaluated == constants->values->len)
        return false;
    constants->evaluated = constants->values->len;
    g_autoptr(GPtrArray) flags = input_libclang_flags(input);
    flags_add_words(flags, "-ferror-limit=0 -fno-access-control");
    g_autoptr(GString) source = g_string_new_len(input->text->str, (gssize)input->text->len);
    g_string_append(source, constants->expressions->str);
    g_auto(Unit) again = unit_parse_again(unit, input->path, source, flags, nullptr);
    unit_read_constants(&again, "snug_answer_", (uint64_t *)(void *)constants->values->data,
                        constants->values->len);
    return true;
}
