/* Counts a file's lines, reading past the page cache. O_DIRECT (from -D_GNU_SOURCE) needs aligned
 * buffers; a pool packs them with nothing between, and its limit caps the memory in flight. */
#include <err.h>
#include <fcntl.h>
#include <snug/pool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

enum { PAGE = 4096, BATCH = 16 };

static size_t count_lines(const char *page, size_t length)
{
    size_t lines = 0;
    for (size_t i = 0; i < length; i++)
        lines += page[i] == '\n';
    return lines;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(EXIT_FAILURE, "usage: direct_io FILE");
    int file = open(argv[1], O_RDONLY);
    if (file < 0)
        err(EXIT_FAILURE, "%s", argv[1]);
    if (fcntl(file, F_SETFL, O_DIRECT) != 0)
        warn("reading through the page cache, as O_DIRECT was refused");

    /* With every page reserved, no allocation within the limit can fail. */
    snug_pool *pool =
        snug_pool_create(PAGE, PAGE, &(snug_pool_options){.limit = BATCH, .reserve = BATCH});
    if (!pool)
        err(EXIT_FAILURE, "snug_pool_create");

    size_t bytes = 0, lines = 0;
    for (ssize_t got = BATCH * PAGE; got == BATCH * PAGE; bytes += (size_t)got) {
        struct iovec pages[BATCH];
        for (int i = 0; i < BATCH; i++)
            pages[i] = (struct iovec){snug_pool_alloc(pool), PAGE};
        if ((got = readv(file, pages, BATCH)) < 0)
            err(EXIT_FAILURE, "%s", argv[1]);

        for (size_t i = 0, left = (size_t)got; i < BATCH; i++) {
            size_t length = left < PAGE ? left : PAGE;
            lines += count_lines(pages[i].iov_base, length);
            left -= length;
            snug_pool_free(pool, pages[i].iov_base);
        }
    }

    printf("%zu bytes, %zu lines\n", bytes, lines);
    snug_pool_destroy(pool);
    close(file);
    return EXIT_SUCCESS;
}
