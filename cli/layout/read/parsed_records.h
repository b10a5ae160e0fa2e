/* Records with libclang's figures, for a target whose compiler is not at hand. */
#ifndef LAYOUT_PARSED_RECORDS_H
#define LAYOUT_PARSED_RECORDS_H

#include "read/syntax.h"

/* Appends a record for each of `found` that is not a template. False, with the reason in
 * `messages`, if the target cannot have one of them. */
bool parsed_records_read(struct syntax *syntax, const GArray *found,
                         const struct selection *selection, Scratch *scratch, GPtrArray *records,
                         GString *messages);

#endif
