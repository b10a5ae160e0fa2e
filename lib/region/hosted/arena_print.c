/* Formatted strings in an arena. */
#include <snug/arena.h>
#include <stdio.h>

char *snug_arena_vprintf(snug_arena *arena, const char *format, va_list arguments)
{
    /* Most strings fit here, and are formatted only once. */
    char draft[256];
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(draft, sizeof draft, format, copy);
    va_end(copy);
    if (length < 0)
        return nullptr;

    size_t size = (size_t)length + 1;
    if (size <= sizeof draft)
        return snug_arena_memdup(arena, draft, size);
    char *text = snug_arena_alloc(arena, size);
    return text && vsnprintf(text, size, format, arguments) >= 0 ? text : nullptr;
}

char *snug_arena_printf(snug_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = snug_arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
