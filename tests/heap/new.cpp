// C++'s new and delete, from a library that does not link the C++ runtime.
#include <cstdint> // first, since Criterion uses SIZE_MAX without it

#include <criterion/criterion.h>

#include <new>
#include <snug.h>
#include <string>

namespace
{
volatile std::size_t impossible = SIZE_MAX - 10;
constexpr std::align_val_t page{4096};

using Allocate = void *(*)(std::size_t);

constexpr Allocate throwing[] = {
    [](std::size_t size) { return operator new(size); },
    [](std::size_t size) { return operator new[](size); },
    [](std::size_t size) { return operator new(size, page); },
    [](std::size_t size) { return operator new[](size, page); },
};

const Allocate quiet[] = {
    [](std::size_t size) { return operator new(size, std::nothrow); },
    [](std::size_t size) { return operator new[](size, std::nothrow); },
    [](std::size_t size) { return operator new(size, page, std::nothrow); },
    [](std::size_t size) { return operator new[](size, page, std::nothrow); },
};

template <class Exception>
bool throws(Allocate allocate)
{
    try {
        allocate(impossible);
    } catch (const Exception &) {
        return true;
    }
    return false;
}

void *checked(void *block, std::size_t align, std::size_t size)
{
    bool right = reinterpret_cast<std::uintptr_t>(block) % align == 0 &&
                 snug_size(block) == snug_aligned_good_size(align, size);
    cr_assert(right, "%zu at %zu", size, align);
    return block;
}

int handler_calls;

void give_up_the_third_time()
{
    if (++handler_calls == 3)
        std::set_new_handler(nullptr);
}

struct Refusal : std::bad_alloc {
};
} // namespace

Test(operators, every_new_pairs_with_every_matching_delete)
{
    std::size_t live = snug_stats().live_bytes;
    for (std::size_t size : {0, 1, 100, 5000, 3000000}) {
        for (const Allocate *form : {throwing, quiet}) {
            operator delete(checked(form[0](size), 16, size));
            operator delete(checked(form[0](size), 16, size), size);
            operator delete(checked(form[0](size), 16, size), std::nothrow);
            operator delete[](checked(form[1](size), 16, size));
            operator delete[](checked(form[1](size), 16, size), size);
            operator delete[](checked(form[1](size), 16, size), std::nothrow);
            operator delete(checked(form[2](size), 4096, size), page);
            operator delete(checked(form[2](size), 4096, size), size, page);
            operator delete(checked(form[2](size), 4096, size), page, std::nothrow);
            operator delete[](checked(form[3](size), 4096, size), page);
            operator delete[](checked(form[3](size), 4096, size), size, page);
            operator delete[](checked(form[3](size), 4096, size), page, std::nothrow);
        }
    }
    operator delete(nullptr, 100);
    operator delete[](nullptr, 100, page);
    cr_assert(snug_stats().live_bytes == live);
}

Test(operators, types_and_containers_get_snugs_blocks)
{
    struct alignas(256) Wide {
        char bytes[300];
    };
    Wide *wide = new Wide;
    checked(wide, 256, 512);
    delete wide;
    std::string text(1000, 'x');
    checked(text.data(), 16, 1001);
}

Test(operators, failure_throws_bad_alloc_or_returns_null)
{
    for (Allocate allocate : throwing)
        cr_assert(throws<std::bad_alloc>(allocate));
    for (Allocate allocate : quiet)
        cr_assert(allocate(impossible) == nullptr);
}

Test(operators, the_new_handler_runs_until_it_gives_up)
{
    for (int form = 0; form < 4; form++) {
        handler_calls = 0;
        std::set_new_handler(give_up_the_third_time);
        cr_assert(throws<std::bad_alloc>(throwing[form]) && handler_calls == 3, "form %d", form);

        handler_calls = 0;
        std::set_new_handler(give_up_the_third_time);
        cr_assert(quiet[form](impossible) == nullptr && handler_calls == 3, "form %d", form);
    }
}

Test(operators, a_handlers_exception_passes_through_or_becomes_null)
{
    std::set_new_handler([] { throw Refusal(); });
    for (Allocate allocate : throwing)
        cr_assert(throws<Refusal>(allocate));
    for (Allocate allocate : quiet)
        cr_assert(allocate(impossible) == nullptr);
}
