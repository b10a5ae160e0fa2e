// Contenders side by side, in one process: what lies between these benchmarks and cli/measure.
#ifndef BENCH_REGION_COMPARE_HPP
#define BENCH_REGION_COMPARE_HPP

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

extern "C" {
#include "measure/probe/random.h"
#include "measure/probe/stopwatch.h"
#include "measure/table.h"
}

template <class Workload>
struct Column {
    std::string name;
    std::function<double(const Workload &)> measure; // NAN if it cannot run the workload
};

// A column of the least figure among some others, over the first column's, which is snug's.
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

// Nanoseconds for each of the operations that `pass` makes, after one pass to warm the memory.
template <class Pass>
double time_passes(size_t operations, Pass pass)
{
    const size_t passes_between_clocks = std::max<size_t>(1, 100'000 / operations);
    pass();
    const double start = stopwatch_now();
    double seconds = 0;
    size_t passes = 0;
    for (; seconds < 0.01; passes += passes_between_clocks) {
        for (size_t i = 0; i < passes_between_clocks; i++)
            pass();
        seconds = stopwatch_now() - start;
    }
    return 1e9 * seconds / static_cast<double>(passes * operations);
}

inline estimate least_ratio(const std::vector<sample> &samples, const Ratio &ratio)
{
    estimate least = {NAN, NAN};
    for (size_t i = ratio.from; i < ratio.to; i++) {
        const estimate next = sample_ratio(&samples[i], samples.data());
        least = std::isnan(least.value) || next.value < least.value ? next : least;
    }
    return least;
}

// Measures the columns in rotation on each workload, and prints a Markdown table.
template <class Workload, size_t count>
void compare(const char *title, const char *unit, const Workload (&workloads)[count],
             const std::vector<Column<Workload>> &columns, const std::vector<Ratio> &ratios)
{
    table output = {};
    output.text_columns = 1;
    table_add(&output, "%s", title);
    for (const auto &column : columns)
        table_add(&output, "%s", column.name.c_str());
    for (const Ratio &ratio : ratios)
        table_add(&output, "%s", ratio.name.c_str());
    table_end_row(&output);

    for (const Workload &workload : workloads) {
        std::vector<sample> samples(columns.size());
        for (size_t turn = 0; turn < SAMPLE_ENOUGH * columns.size(); turn++) {
            const double figure = columns[turn % columns.size()].measure(workload);
            if (!std::isnan(figure))
                sample_add(&samples[turn % columns.size()], figure);
        }
        table_add(&output, "%s", workload.name);
        for (const sample &figures : samples)
            table_add_estimate(&output, sample_estimate(&figures), unit);
        for (const Ratio &ratio : ratios)
            table_add_estimate(&output, least_ratio(samples, ratio), "x");
        table_end_row(&output);
        for (sample &figures : samples)
            sample_clear(&figures);
    }
    table_print(&output, TABLE_MARKDOWN, stdout);
    table_clear(&output);
}

#endif
