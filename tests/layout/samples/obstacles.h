#define THREE char a; double b; char c;
#define DEFINE(name) struct name { char a; double b; char c; }

struct one_macro { THREE };
DEFINE(whole_macro);

struct uses_enum {
    enum __attribute__((packed)) { SLOTS = 1 } kind;
    double slots[SLOTS];
    int count;
};

#define WIDTH 1
struct crosses_undef {
    char tag[WIDTH];
#undef WIDTH
    double value;
    int count;
};
