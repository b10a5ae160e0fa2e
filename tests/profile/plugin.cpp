// A plug-in for host.c. NAME tells apart two builds that are otherwise the same.
#include <vector>

#ifndef NAME
#define NAME Cart
#endif

namespace shop
{
struct NAME {
    std::vector<char> items;
    __attribute__((always_inline)) void fill()
    {
        items.resize(2 << 20);
    }
};

template <class Basket>
__attribute__((noinline)) Basket *order(int)
{
    auto *basket = new Basket;
    basket->fill();
    return basket;
}
} // namespace shop

// Allocates under the dynamic linker's lock, and inside the C++ runtime's unwinding.
__attribute__((constructor)) static void start()
{
    try {
        throw std::vector<char>(100);
    } catch (const std::vector<char> &) { // NOLINT(bugprone-empty-catch)
    }
}

extern "C" bool plugin_run()
{
    const void *volatile basket = shop::order<shop::NAME>(0); // or the compiler drops the blocks
    return basket != nullptr;
}
