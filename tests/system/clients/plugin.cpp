// C++ that runs out of memory: a program by itself, or a plug-in for host.c.
#include <cstdint>
#include <new>

static volatile std::size_t impossible = PTRDIFF_MAX;
static int handler_calls;

extern "C" int succeeds()
{
    std::set_new_handler([] {
        handler_calls++;
        std::set_new_handler(nullptr);
    });
    try {
        operator delete(operator new(impossible));
    } catch (const std::bad_alloc &) {
        return handler_calls == 1 && operator new(impossible, std::nothrow) == nullptr;
    }
    return false;
}

int main()
{
    return !succeeds();
}
