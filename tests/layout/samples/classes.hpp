#include <cstddef>
#include <cstdint>

namespace shapes {
constexpr std::size_t line = 32;

struct Plain {
    char c;
    double d;
    std::int32_t i;
};

class Account {
    bool open = false; // private by default

  public:
    Account() {}
    double balance() const { return cents / 100.0; }
    double cents = 0;
    int id;
};

struct Scoped {
    static constexpr int step = 16;
    char a;
    alignas(step) char b;
    alignas(line) char c;
};

struct Empty {};

struct Virtual {
    virtual ~Virtual();
    char c;
};

struct Derived : Plain {
    char e;
    int f;
};

struct Diamond : virtual Plain {
    char g;
};

struct Holder {
    char c;
    Derived derived;
    Empty empty;
};

struct Overlapping {
    [[no_unique_address]] Empty empty;
    int i;
};

template <typename T> struct Box {
    char c;
    T value;
};
using Boxed = Box<double>;
static_assert(sizeof(Boxed) > 8, "instantiated");
} // namespace shapes
