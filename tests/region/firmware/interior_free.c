/* With no C library, a zone's misuse too ends in a processor fault. */
#include <snug/zone.h>

int main(void)
{
    static char memory[512];
    snug_zone *zone = snug_zone_create_in(memory, sizeof memory);
    snug_zone_free(zone, (char *)snug_zone_alloc(zone, 32) + 16);
    return 0;
}
