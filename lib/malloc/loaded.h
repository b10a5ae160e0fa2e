/* Finds functions in the other loaded objects. dlsym would wait for any dlopen under way, whose
 * constructors may be waiting for the caller; it also allocates, and clears dlerror. */
#ifndef SNUG_LOADED_H
#define SNUG_LOADED_H

#include "malloc/binding.h"

/* From the first object after this one that defines both names, or else the first before it.
 * `companion` may be NULL. NULL if there is no such object. */
any_function loaded_function(const char *name, const char *companion);

#endif
