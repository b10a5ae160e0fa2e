/* Finds snug's own files from where the running program is: in a build tree, or under any prefix,
 * even one that has been moved. */
#ifndef SNUG_ARTIFACT_H
#define SNUG_ARTIFACT_H

enum artifact {
    ARTIFACT_LIBRARY,
    ARTIFACT_MALLOC_OWNER,
    ARTIFACT_PROBE,
    ARTIFACT_PROFILE,
    ARTIFACT_LAYOUT,
    ARTIFACT_WORKLOAD,
    ARTIFACT_STATIC,
    ARTIFACT_RANDOM,
    ARTIFACT_POSES
};

/* Looks in that build tree from now on. */
void artifact_use_build(const char *directory);

/* An absolute path, or NULL if the file is missing. */
char *artifact_find(enum artifact file);

/* The same, but a missing file ends the program. */
char *artifact_require(enum artifact file);

#endif
