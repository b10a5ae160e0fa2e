#define NAME_LENGTH 5
#define OBJECT_HEAD long references;
#define PACKED_4(declaration) _Pragma("pack(push, 4)") declaration _Pragma("pack(pop)")

/* Above the type. */
typedef struct { // after the brace
    /* Above flag. */
    char flag; /* after flag,
                  over two lines */

    // Above weight.
    double weight; // after weight,
                   // continued
    char name[NAME_LENGTH];
    /* At the end. */
} commented; // after the type

struct one_line { char c; double d; int i; };

struct shared {
    const char first, /* the first */
        *const pointer, // the pointer
        last; /* the last */
};

struct conditional {
#ifndef QUIET
    char level; // in a branch
#else
    short silence;
#endif /* QUIET */
    double value;
#define UNRELATED 1
    int count;
    char data[];
};

struct from_macro {
    char tag;
    OBJECT_HEAD
    int size;
};

PACKED_4(struct in_macro { char a; int b; char c; };)

struct outer {
    long id;
    struct {
        char a;
        long b;
        char c;
    } inner;
};
