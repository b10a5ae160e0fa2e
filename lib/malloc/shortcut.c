/* Apart from malloc.c, which a static link leaves out if the program has its own malloc. */
#include "malloc/shortcut.h"

struct shortcut malloc_shortcut;
