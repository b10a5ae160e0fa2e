#include "layout/fault.h"

#include "layout/field.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Built backwards from the innermost member, so that a long path loses its start. */
struct path {
    char text[150];
    size_t start;
};

static bool path_prepend(struct path *path, const char *name)
{
    static const char ellipsis[] = "...";
    bool is_first = path->start == sizeof path->text - 1;
    size_t length = strlen(name);
    size_t room = path->start - sizeof ellipsis;
    if (!is_first && length >= room) {
        path->start -= strlen(ellipsis);
        memcpy(path->text + path->start, ellipsis, sizeof ellipsis - 1);
        return false;
    }
    if (!is_first)
        path->text[--path->start] = '.';
    length = (size_t)smaller(length, room);
    path->start -= length;
    memcpy(path->text + path->start, name, length);
    return true;
}

void snug_fault_set(snug_layout_error *error, snug_layout_fault fault, const struct trail *trail,
                    const char *format, ...)
{
    if (!error)
        return;
    *error = (snug_layout_error){.fault = fault};

    struct path path = {.start = sizeof path.text - 1};
    for (; trail; trail = trail->outer) {
        const snug_member *member = trail->member;
        if (member) {
            char unnamed[32];
            snprintf(unnamed, sizeof unnamed, "(member %td)", member - trail->type->members);
            if (!error->member)
                error->member = member;
            if (!path_prepend(&path, member_is_named(member) ? member->name : unnamed))
                break;
        }
        if (!trail->outer && trail->type && trail->type->name)
            path_prepend(&path, trail->type->name);
    }

    const char *where = path.text + path.start;
    size_t used = *where ? (size_t)sprintf(error->message, "%s: ", where) : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}
