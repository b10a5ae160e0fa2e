/* The witness is a library preloaded ahead of each contender. In every process it appends a line to
 * the file that WITNESS_VARIABLE names: the library that owns malloc, or else WITNESS_PROGRAM and
 * the name of a program that brings its own. */
#ifndef SNUG_WITNESS_H
#define SNUG_WITNESS_H

#define WITNESS_VARIABLE "SNUG_WITNESS"
#define WITNESS_PROGRAM "the program "

#endif
