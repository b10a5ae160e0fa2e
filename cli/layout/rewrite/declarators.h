/* Taking apart a statement that declares several members, such as `int a, *b;`. */
#ifndef LAYOUT_DECLARATORS_H
#define LAYOUT_DECLARATORS_H

#include "rewrite/body.h"

/* Appends a statement that declares `field` alone, with the comments that are its own. False if
 * the statement cannot be taken apart safely. */
bool declarators_write_one(const struct body *body, size_t field, const char *indent, GString *out);

#endif
