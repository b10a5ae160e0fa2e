/* malloc-owner.so is preloaded beside an allocator, and finds out who really owns malloc. */
#ifndef SNUG_MALLOC_OWNER_H
#define SNUG_MALLOC_OWNER_H

/* A file's inode number and then its path. Every process appends a line to it: the library that
 * owns malloc, or else MALLOC_OWNER_PROGRAM and the name of a program that brings its own. */
#define MALLOC_OWNER_LOG "SNUG_MALLOC_OWNER"
#define MALLOC_OWNER_PROGRAM "the program "

/* A process ID. That process warns if it has its own malloc, after any exec by a wrapper such as
 * env or rustup. Others keep quiet, because their stderr may be somebody's input. */
#define MALLOC_OWNER_WARNER "SNUG_RUN_PID"

#endif
