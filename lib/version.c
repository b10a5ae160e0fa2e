#include <snug/version.h>

#define VERSION_TEXT(major, minor, patch) #major "." #minor "." #patch
#define EXPANDED_VERSION_TEXT(...) VERSION_TEXT(__VA_ARGS__)

const char *snug_version(void)
{
    return EXPANDED_VERSION_TEXT(SNUG_VERSION_MAJOR, SNUG_VERSION_MINOR, SNUG_VERSION_PATCH);
}
