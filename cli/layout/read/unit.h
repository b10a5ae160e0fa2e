/* One parse by libclang. */
#ifndef LAYOUT_UNIT_H
#define LAYOUT_UNIT_H

#include <clang-c/Index.h>
#include <glib.h>
#include <stdint.h>

typedef struct unit {
    CXIndex index;
    CXTranslationUnit tu; /* NULL if the flags stopped the compiler from starting */
    GPtrArray *edited;    /* the names of the files that edits replaced */
} Unit;

/* Parses `text` as the contents of `path`, with `edits`, an array of struct CXUnsavedFile or NULL,
 * in place of the files that they name. With -ferror-limit=0, no error stops it. */
Unit unit_parse(const char *path, const GString *text, const GPtrArray *flags, const GArray *edits);

/* The same, on top of the edits that `unit` had. `edits` may be NULL. */
Unit unit_parse_again(const Unit *unit, const char *path, const GString *text,
                      const GPtrArray *flags, const GArray *edits);

/* A faster parse of C++, which shows neither #pragma pack nor the system's function bodies. It
 * reads the file itself, because the indexer frees the text of an unsaved one twice. */
Unit unit_skim(const char *path, const GPtrArray *flags);

void unit_clear(Unit *unit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unit, unit_clear)

/* Appends the errors, and the warnings that can mean a member is not as the user thinks. True if
 * it compiled. */
bool unit_diagnose(const Unit *unit, GString *messages);

/* The part of that which holds for any compiler: false if a comment may have hidden a line. */
bool unit_check_comments(const Unit *unit, GString *messages);

/* Whether there are errors outside the system's headers. */
bool unit_has_own_errors(const Unit *unit);

/* The integer variables whose names start with `prefix` and a number below `count`, each under
 * that number. A value that is already above 0 is kept. */
void unit_read_constants(const Unit *unit, const char *prefix, uint64_t *values, size_t count);

#endif
