/* snug's version. configure and CMake read it from here. */
#ifndef SNUG_VERSION_H
#define SNUG_VERSION_H

#include <snug/api.h>

/* The release that the program is compiled against. */
#define SNUG_VERSION_MAJOR 0
#define SNUG_VERSION_MINOR 2
#define SNUG_VERSION_PATCH 0

SNUG_BEGIN_DECLS

/* The release that it runs on, as "MAJOR.MINOR.PATCH". */
SNUG_API const char *snug_version(void);

SNUG_END_DECLS

#endif
