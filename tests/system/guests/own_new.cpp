// A program that replaces only the basic operators expects every other form to call them.
#include <cstdlib>
#include <new>

static int news;
static int deletes;

void *operator new(std::size_t size)
{
    news++;
    return static_cast<char *>(std::malloc(size + 16)) + 16;
}

void operator delete(void *block) noexcept
{
    deletes++;
    std::free(static_cast<char *>(block) - 16);
}

int main()
{
    news = deletes = 0;
    operator delete(operator new(8), 8);
    operator delete[](operator new[](8));
    operator delete[](operator new[](8, std::nothrow), 8);
    operator delete(operator new(8, std::nothrow), std::nothrow);
    return news != 4 || deletes != 4;
}
