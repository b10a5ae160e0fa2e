/* Files for profiles, which show a program's insides and so are for their owner alone. */
#ifndef SNUG_PRIVATE_FILE_H
#define SNUG_PRIVATE_FILE_H

/* Creates or empties a file for writing, as open does. A regular one gets mode 600. */
int private_file_open(const char *path);

#endif
