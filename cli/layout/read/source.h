/* A file as the user wrote it: clang's tokens before preprocessing, with the comments. */
#ifndef LAYOUT_SOURCE_H
#define LAYOUT_SOURCE_H

#include <clang-c/Index.h>
#include <glib.h>

struct token {
    unsigned start; /* byte offsets */
    unsigned end;
    unsigned newlines;  /* between it and the token before */
    unsigned directive; /* 1 + the index of the # that it belongs to, or 0 */
    bool is_comment;
};

/* Tokens are named by their index. */
struct source {
    CXFile file;
    const char *text;
    struct token *tokens;
    unsigned count;
};

/* The files of one translation unit, each split when it is first wanted. */
struct sources {
    CXTranslationUnit tu;
    GHashTable *by_file;
};

void sources_init(struct sources *sources, CXTranslationUnit tu);
void sources_clear(struct sources *sources);
const struct source *sources_get(struct sources *sources, CXFile file);

/* The first token that starts at or after `offset`; the count if there is none. */
unsigned source_find(const struct source *source, unsigned offset);

/* Whether the token is one of the `spellings`, which spaces separate. */
bool source_is(const struct source *source, unsigned token, const char *spellings);

/* Neither a comment nor part of a directive. */
bool source_is_code(const struct source *source, unsigned token);

/* 1 for an opening bracket of code, -1 for a closing one, otherwise 0. */
int source_nesting(const struct source *source, unsigned token);

/* The blanks before a token that starts its line; for any other, NULL. */
char *source_indent(const struct source *source, unsigned token);

/* The token after the comments that trail a statement. It ends before `next` and began with
 * `first`. They start on its last line, and go on while they are indented further than it. */
unsigned source_skip_trailing(const struct source *source, unsigned first, unsigned next);

/* Appends the text from token `first` up to token `end`, with plain newlines. */
void source_copy(const struct source *source, unsigned first, unsigned end, GString *out);

/* The same, with the blanks before `first` too. */
void source_copy_spaced(const struct source *source, unsigned first, unsigned end, GString *out);

#endif
