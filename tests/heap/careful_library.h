/* A library that holds its own lock across fork, as POSIX advises. It is linked after
 * libsnug-malloc, as any library is under LD_PRELOAD, so its constructor runs first. */
#ifndef TESTS_CAREFUL_LIBRARY_H
#define TESTS_CAREFUL_LIBRARY_H

void careful_library_lock(void);
void careful_library_unlock(void);

#endif
