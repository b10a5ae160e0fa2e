#include "read/constants.h"

#include "read/cursor.h"
#include "read/flags.h"
#include <string.h>

void constants_init(struct constants *constants)
{
    *constants = (struct constants){
        .numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .expressions = g_ptr_array_new_with_free_func(g_free),
        .scopes = g_array_new(FALSE, FALSE, sizeof(CXCursor)),
        .values = g_array_new(FALSE, TRUE, sizeof(uint64_t)),
    };
}

void constants_clear(struct constants *constants)
{
    g_hash_table_unref(constants->numbers);
    g_ptr_array_unref(constants->expressions);
    g_array_unref(constants->scopes);
    g_array_unref(constants->values);
}

uint64_t constants_value(struct constants *constants, CXCursor declaration, const char *expression)
{
    CXCursor scope = clang_getCursorSemanticParent(declaration);
    g_autofree char *key = g_strdup_printf("%p %s", cursor_key(scope), expression);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(constants->numbers, key));
    if (number)
        return g_array_index(constants->values, uint64_t, number - 1);
    g_ptr_array_add(constants->expressions, g_strdup(expression));
    g_array_append_val(constants->scopes, scope);
    g_array_set_size(constants->values, constants->scopes->len);
    g_hash_table_insert(constants->numbers, g_steal_pointer(&key),
                        GUINT_TO_POINTER(constants->scopes->len));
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

static void pose(GString *source, const struct constants *constants, guint number, bool scoped,
                 bool classes)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "static const long snug_answer_%u%s = (%s);", number, classes ? "_" : "",
                    (const char *)constants->expressions->pdata[number]);
    if (scoped)
        enter_scope(line, CURSOR_AT(constants->scopes, number), number, classes);
    g_string_append_printf(source, "\n\n%s", line->str);
}

bool constants_evaluate(struct constants *constants, const Unit *unit, const struct input *input)
{
    if (constants->evaluated == constants->values->len)
        return false;
    constants->evaluated = constants->values->len;
    g_autoptr(GPtrArray) flags = input_libclang_flags(input);
    flags_add_words(flags, "-ferror-limit=0 -fno-access-control");
    g_autoptr(GString) source = g_string_new_len(input->text->str, (gssize)input->text->len);
    g_string_append(source,
                    "\n\ntypedef char " CONSTANTS_BARE_ALIGNED " __attribute__((aligned));");
    for (guint i = 0; i < constants->values->len; i++) {
        if (input->toolchain->is_cxx)
            pose(source, constants, i, true, true);
        pose(source, constants, i, input->toolchain->is_cxx, false);
    }
    g_auto(Unit) again = unit_parse_again(unit, input->path, source, flags, NULL);
    unit_read_constants(&again, "snug_answer_", (uint64_t *)(void *)constants->values->data,
                        constants->values->len);
    return true;
}
