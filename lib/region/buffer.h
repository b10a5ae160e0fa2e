/* The layout of a caller's buffer: a record, then its blocks. */
#ifndef SNUG_BUFFER_H
#define SNUG_BUFFER_H

#include <snug/align.h>

struct buffer_layout {
    void *record;
    char *base;  /* of the blocks */
    size_t room; /* from there to the end */
};

/* False unless `least` bytes fit at `align` after the record. */
static inline bool buffer_divide(void *buffer, size_t bytes, size_t record_size, size_t align,
                                 size_t least, struct buffer_layout *layout)
{
    if (!buffer || bytes > PTRDIFF_MAX || bytes > UINTPTR_MAX - (uintptr_t)buffer)
        return false;
    size_t record = snug_pointer_padding(_Alignof(void *), buffer);
    size_t base = record + record_size;
    base += snug_padding(align, (uintptr_t)buffer + base);
    if (base > bytes || least > bytes - base)
        return false;
    layout->record = (char *)buffer + record;
    layout->base = (char *)buffer + base;
    layout->room = bytes - base;
    return true;
}

#endif
