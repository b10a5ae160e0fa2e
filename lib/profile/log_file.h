/* Where a report goes. It is chosen at start-up and written at exit, and in between the program
 * may change directory, close any descriptor and reuse its number for a file of its own. */
#ifndef SNUG_LOG_FILE_H
#define SNUG_LOG_FILE_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

struct log_file {
    bool is_descriptor;     /* it is the file that `fd` named at start-up */
    int fd, spare_fd;       /* the latter a copy, in case the former is closed */
    uint64_t device, inode; /* of that file */
    char path[PATH_MAX];    /* absolute; for a descriptor, its file's name if it has one */
};

/* `destination` is "stderr" or a path. False, with errno set, if it cannot be written. */
bool log_file_open(struct log_file *log_file, const char *destination);

/* Appends in one write, so that reports from several processes do not interleave. */
bool log_file_write(const struct log_file *log_file, const char *text, size_t length);

/* As write, but false unless all of it was written. */
bool write_whole(int fd, const void *bytes, size_t length);

#endif
