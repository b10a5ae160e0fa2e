/* What a C++ class has beyond its own members. */
#ifndef LAYOUT_CLASSES_H
#define LAYOUT_CLASSES_H

#include <clang-c/Index.h>

struct class_traits {
    const char *unsupported; /* why the engine cannot model it, or NULL for a plain struct */
    bool hides_head;         /* bases or a vtable pointer may come before the members */
    bool hides_tail;         /* virtual bases may come after them */
};

struct class_traits class_traits_of(CXCursor record);

#endif
