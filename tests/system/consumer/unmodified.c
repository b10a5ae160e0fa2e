/* Allocates only through the C library, so nothing in it names malloc. */
#include <stdio.h>

int main(void)
{
    return puts("done") < 0;
}
