/* The program that a user asks to have run. */
#ifndef SNUG_EXECUTABLE_H
#define SNUG_EXECUTABLE_H

struct executable {
    const char *path;
    const char *obstacle; /* why preloading cannot work on it, as "X is ..."; or NULL */
    bool is_foreign;      /* its loader would complain of a library built like this program */
};

/* Searches PATH, and looks through a script to its interpreter. Ends the program if there is
 * nothing to run. */
struct executable executable_find(const char *name);

#endif
