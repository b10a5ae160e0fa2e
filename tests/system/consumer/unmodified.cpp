// Allocates through new, and leaves malloc to the C++ runtime.
#include <iostream>
#include <memory>

struct alignas(256) Wide {
    const char *text = "done";
};

int main()
{
    std::cout << std::make_unique<Wide>()->text << '\n';
}
