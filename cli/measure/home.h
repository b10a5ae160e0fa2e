/* Finds snug's own files from where the running program is: in a build tree, or under any prefix,
 * even one that has been moved. */
#ifndef SNUG_HOME_H
#define SNUG_HOME_H

enum home_file { HOME_LIBRARY, HOME_WITNESS, HOME_PROBE, HOME_LAYOUT, HOME_WORKLOAD, HOME_STATIC };

/* Looks in that build tree from now on. */
void home_use_build(const char *directory);

/* An absolute path, or NULL if the file is missing. */
char *home_find(enum home_file file);

/* The same, but a missing file ends the program. */
char *home_require(enum home_file file);

#endif
