// A program that replaces only the basic operators expects every other form to call them.
#include <new>

static int news;
static int deletes;

// snug would refuse these blocks as foreign.
void *operator new(std::size_t size)
{
    alignas(16) static char blocks[16][16];
    return size <= sizeof *blocks ? blocks[news++] : throw std::bad_alloc();
}

void operator delete(void *) noexcept
{
    deletes++;
}

int main()
{
    // NOLINTBEGIN(clang-analyzer-cplusplus.NewDelete): it does not know that new is replaced
    operator delete(operator new(8), 8);
    operator delete[](operator new[](8));
    operator delete[](operator new[](8, std::nothrow), 8);
    operator delete(operator new(8, std::nothrow), std::nothrow);
    // NOLINTEND(clang-analyzer-cplusplus.NewDelete)
    return news != 4 || deletes != 4;
}
