#include "read/selection.h"

#include "common/text.h"
#include <fnmatch.h>
#include <string.h>

/* As in .gitignore, a pattern matches at any depth. It does not match above the project. */
static bool matches(const char *pattern, const char *path, const char *root)
{
    g_autofree char *trimmed =
        g_strndup(pattern, strlen(pattern) - (g_str_has_suffix(pattern, "/") ? 1 : 0));
    if (*trimmed && fnmatch(path_resolve(trimmed, nullptr), path, FNM_LEADING_DIR) == 0)
        return true;
    const char *rest = path_below(path_resolve(".", nullptr), path);
    if (!rest)
        rest = root && path_below(root, path) ? path_below(root, path) : path;
    for (; rest; rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : nullptr)
        if (*trimmed && fnmatch(trimmed, rest, FNM_LEADING_DIR) == 0)
            return true;
    return false;
}

bool selection_excludes(const struct selection *selection, const char *path)
{
    const GPtrArray *patterns = selection->options->excluded;
    for (guint i = 0; i < patterns->len; i++)
        if (matches(patterns->pdata[i], path, selection->root))
            return true;
    return false;
}

/* A directory of foreign headers may hold the whole project, as /usr holds /usr/src. An object does
 * not say where its compiler was, so GCC's own headers are also known by their paths. */
static bool is_foreign(const struct selection *selection, const char *path)
{
    const char *root = selection->root;
    if (text_matches(path, "*/lib/gcc/*|*/include/c++/*") && !(root && path_below(root, path)))
        return true;
    for (guint i = 0; i < selection->foreign->len; i++) {
        const char *directory = selection->foreign->pdata[i];
        bool holds_project = root && (path_below(directory, root) || g_str_equal(directory, root));
        if (path_below(directory, path) && !(holds_project && path_below(root, path)))
            return true;
    }
    return false;
}

bool selection_covers(const struct selection *selection, const char *path)
{
    if (selection_excludes(selection, path))
        return false;
    if (selection->options->all || selection->options->types->len)
        return true;
    return selection->named ? g_str_equal(path, selection->named_path)
                            : !is_foreign(selection, path);
}

/* "struct ns::point" is also "ns::point", "point" and "struct point". A template's name stands for
 * each of its instances. */
static bool answers_to(const char *name, const char *keyword, const char *asked)
{
    if (keyword && g_str_has_prefix(asked, keyword) && asked[strlen(keyword)] == ' ')
        asked += strlen(keyword) + strspn(asked + strlen(keyword), " ");
    size_t length = strlen(name);
    for (int depth = 0; length > 0 && !strchr(asked, '<') && (depth || name[length - 1] == '>');) {
        length--;
        depth += (name[length] == '>') - (name[length] == '<');
    }
    if (length < strlen(asked))
        return false;
    size_t start = length - strlen(asked);
    return memcmp(name + start, asked, strlen(asked)) == 0 &&
           (start == 0 || name[start - 1] == ':');
}

bool selection_names(const struct selection *selection, const char *name, const char *keyword)
{
    bool asked = false;
    for (guint i = 0; i < selection->options->types->len; i++)
        if (answers_to(name, keyword, selection->options->types->pdata[i]))
            asked = selection->matched[i] = true;
    return asked;
}

bool selection_claim(const struct selection *selection, const char *key, unsigned precedence)
{
    struct claims *claims = selection->claims;
    if (!claims)
        return true;
    g_mutex_lock(&claims->lock);
    bool is_won = GPOINTER_TO_UINT(g_hash_table_lookup(claims->precedences, key)) <= precedence;
    if (is_won)
        g_hash_table_insert(claims->precedences, g_strdup(key), GUINT_TO_POINTER(precedence + 1));
    g_mutex_unlock(&claims->lock);
    return is_won;
}

const char *selection_show(const struct selection *selection, const char *path)
{
    if (selection->named && g_str_equal(path, selection->named_path))
        return selection->named;
    const struct options *options = selection->options;
    bool is_absolute = options->build_dir && options->files->len;
    const char *below = is_absolute ? nullptr : path_below(path_resolve(".", nullptr), path);
    return below ? below : path;
}
