// Timing contenders in turn, and printing them side by side.
#ifndef BENCH_REGION_TABLE_HPP
#define BENCH_REGION_TABLE_HPP

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

// Nanoseconds an operation, on each workload.
using Timings = std::vector<double>;

struct Contender {
    std::string name;
    std::function<Timings()> run;
};

// A column of the ratio of the fastest among some contenders to the first, which is snug.
struct Ratio {
    std::string name;
    size_t from, to;
};

// Makes the compiler treat a block as used, or forget what it knows of a pointer.
template <class T>
inline T *opaque(T *pointer)
{
    asm volatile("" : "+r"(pointer));
    return pointer;
}

// Repeats `pass`, which makes so many operations, after one untimed pass to warm the memory.
template <class Pass>
double time_passes(size_t operations, Pass pass)
{
    const size_t passes_between_clocks = std::max<size_t>(1, 100'000 / operations);
    pass();
    const auto start = std::chrono::steady_clock::now();
    std::chrono::duration<double, std::nano> time{};
    size_t passes = 0;
    for (; time < std::chrono::milliseconds(10); passes += passes_between_clocks) {
        for (size_t i = 0; i < passes_between_clocks; i++)
            pass();
        time = std::chrono::steady_clock::now() - start;
    }
    return time.count() / static_cast<double>(passes * operations);
}

// Runs the contenders in rotation, and prints a Markdown table of their medians.
template <class Workloads>
void print_table(const char *title, const Workloads &workloads,
                 const std::vector<Contender> &contenders, const std::vector<Ratio> &ratios)
{
    constexpr size_t rounds = 5;
    std::vector<std::vector<Timings>> results(contenders.size());
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < contenders.size(); i++)
            results[i].push_back(contenders[i].run());
    }

    std::printf("| %s |", title);
    for (const Contender &contender : contenders)
        std::printf(" %s |", contender.name.c_str());
    for (const Ratio &ratio : ratios)
        std::printf(" %s |", ratio.name.c_str());
    std::printf("\n|---|");
    for (size_t i = 0; i < contenders.size() + ratios.size(); i++)
        std::printf("--:|");

    for (size_t row = 0; row < std::size(workloads); row++) {
        std::printf("\n| %s |", workloads[row].name);
        Timings medians;
        for (std::vector<Timings> &runs : results) {
            std::sort(runs.begin(), runs.end(),
                      [row](const Timings &a, const Timings &b) { return a[row] < b[row]; });
            medians.push_back(runs[rounds / 2][row]);
            std::printf(" %.2f |", medians.back());
        }
        for (const Ratio &ratio : ratios) {
            const double *times = medians.data();
            std::printf(" %.2fx |",
                        *std::min_element(times + ratio.from, times + ratio.to) / times[0]);
        }
    }
    std::printf("\n");
}

#endif
