/* malloc-owner.so is preloaded ahead of each contender. In every process it appends a line to
 * the file that MALLOC_OWNER_VARIABLE names: the library that owns malloc, or else
 * MALLOC_OWNER_PROGRAM and the name of a program that brings its own. */
#ifndef SNUG_MALLOC_OWNER_H
#define SNUG_MALLOC_OWNER_H

#define MALLOC_OWNER_VARIABLE "SNUG_MALLOC_OWNER"
#define MALLOC_OWNER_PROGRAM "the program "

#endif
