/* An intrusive doubly linked list. All zero is empty. */
#ifndef SNUG_LIST_H
#define SNUG_LIST_H

#include <stddef.h>

/* A member's first field, so that a link's address is the member's. */
struct link {
    struct link *next;
    struct link *previous; /* of the first member, the last */
};

struct list {
    struct link *first;
};

static inline void *list_first(const struct list *list)
{
    return list->first;
}

static inline void *list_next(const struct link *link)
{
    return link->next;
}

static inline void list_prepend(struct list *list, struct link *link)
{
    link->next = list->first;
    link->previous = list->first ? list->first->previous : link;
    if (list->first)
        list->first->previous = link;
    list->first = link;
}

static inline void list_append(struct list *list, struct link *link)
{
    if (!list->first) {
        list_prepend(list, link);
        return;
    }
    link->next = nullptr;
    link->previous = list->first->previous;
    link->previous->next = link;
    list->first->previous = link;
}

static inline void list_remove(struct list *list, struct link *link)
{
    if (link == list->first)
        list->first = link->next;
    else
        link->previous->next = link->next;
    struct link *after = link->next ? link->next : list->first;
    if (after)
        after->previous = link->previous;
}

#endif
