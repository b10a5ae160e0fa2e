#!/bin/bash
# The benchmark suite runs, and its arithmetic is right. No time is checked.
# shellcheck disable=SC2016
source "$(dirname "$0")/common.sh"

runner=$PWD/bench/runner/snug-bench
brief=(--time 1 --repeats 1)

every_workload_runs() {
    "$runner" --json "${brief[@]}" --peers none aligned plain fresh columns parity entry static \
        threads scaling access -- --live 128 --rounds 1 >"$scratch/out"
    holds 'all(.groups[].rows[].results[]; .nanoseconds.median > 0)'
    same "$(jq '[.groups[].rows[]] | length' "$scratch/out")" \
        "$(bench/workload --list | grep -cv ^split-atomics)"
}

every_program_runs() {
    "$runner" --json "${brief[@]}" --peers none programs >"$scratch/out"
    holds '.groups[0].rows | (map(.name) - ["torch"] | length == 10) and all(.results[0].peak_bytes.median > 4e6)'
}

# SNUG_REPORT shows the requests that a workload really makes.
requests_of() {
    SNUG_REPORT=stderr LD_PRELOAD=$library bench/workload --rounds 1 "$@" 2>&1 >/dev/null |
        awk '$1 != "default" && $2 ~ /^[0-9]+-[0-9]+$/ { print $1, $2, $3 }'
}

requests_follow_the_parameters() {
    same "$(requests_of nodes --live 10)" "64 33-64 $((10 + 10 + 2 * 2048))"
    same "$(requests_of simd --size 300,500 --align 256,512 | cut -d' ' -f1,2 | xargs)" \
        "256 257-512 512 257-512"
    same "$(requests_of simd --seed 5)" "$(requests_of simd --seed 5)"
    [[ $(requests_of simd --seed 5) != "$(requests_of simd --seed 6)" ]]
}

fresh_blocks_are_filled_once() {
    same "$(requests_of fresh-8m --rounds 3)" "64 4194305-8388608 32"
    "$runner" --json --repeats 3 --peers glibc fresh-300k >"$scratch/out"
    holds '.groups[0].rows[0].results | all(.peak_bytes.median > 256 * 1048576) and
        (.[1].ratio.median * (.[0].nanoseconds.runs | min) / (.[1].nanoseconds.runs | min) - 1 | fabs) < 1e-6'
}

scores_add_up() {
    "$runner" --json --time 1 --repeats 3 --peers glibc --vs "$toy" --output "$scratch/results" \
        nodes slabs simd >"$scratch/out"
    cmp "$scratch/out" "$scratch/results/results.json"
    holds '.groups[0].rows[0].results | [.[].nanoseconds.runs] as [$snug, $glibc] |
        (.[1].ratio.median / ([range(3) | $glibc[.] / $snug[.]] | sort)[1] - 1 | fabs) < 1e-6'
    holds '.groups[0] | (.means[1].ratio / ([.rows[].results[1].ratio.median | log] | add / 3 | exp) - 1 | fabs) < 1e-6'
    holds '.groups[0] | [.means[].partial] == [false, false, true] and (.rows[2].results[2].failure | test("NULL"))'

    local worst
    worst=$(jq -r '.groups[0].rows | min_by([.results[1:][].ratio.median // empty] | min).name' "$scratch/out")
    grep -E "^\| aligned .* \(part\) \| $worst [0-9.]+x \|$" "$scratch/results/results.md"
    grep -E '^\| slabs .* failed \|' "$scratch/results/results.md"
    grep -q '>slabs<' "$scratch/results/aligned.svg"
}

# The toy's waste follows from its header and padding alone.
footprint_is_right() {
    "$runner" --json --peers none --vs "$toy" --grid 5 --grid-bytes 8m --seed 3 footprint >"$scratch/out"
    holds '.groups[0].rows | length == 5 and all(
        (.name | split("@") | map(tonumber)) as [$size, $align] |
        ((($size + 64) / $align | ceil) / ($size / $align | ceil) - 1 - .results[1].waste | fabs) < 0.02)'
    holds '.groups[0] | (.means[1].waste - ([.rows[].results[1].waste] | add / 5) | fabs) < 1e-6'
}

scoreboard_adds_up() {
    "$runner" --json --repeats 2 --peers glibc,jemalloc --seeds 10,11 --output "$scratch/random" random >"$scratch/out"
    holds '.groups[0].rows | map(.name) == ["seed-10", "seed-11"] and
        all(.[].results[] | .seconds, .peak_mib, .trimmed_mib, .address_mib; .best > 0 and .best == (.runs | min))'
    holds 'def near(a; b): (a / b - 1 | fabs) < 1e-6; .groups[0] |
        near(.means[1].ratios.peak_mib; [.rows[].results | .[1].peak_mib.best / .[0].peak_mib.best | log] | add / 2 | exp) and
        all(.rows[].results; . as [$snug, $glibc, $other] | $snug.over_bound |
            near(.time_glibc; $snug.seconds.best / 1.25 / $glibc.seconds.best) and
            near(.time_best_peer; $snug.seconds.best / 2 / ([$glibc, $other | .seconds.best] | min)) and
            near(.peak; $snug.peak_mib.best / (1.25 * ([$glibc, $other | .peak_mib.best] | max) + 8)) and
            near(.trimmed; $snug.trimmed_mib.best / (1.25 * $glibc.trimmed_mib.best + 8)))'
    holds '.groups[0] | .means[2].outside_bound.trimmed == ([.rows[].results[2].over_bound.trimmed | select(. > 1)] | length)'
    same "$(awk '$2 ~ /^seed-/ { print $2; exit }' "$scratch/random/results.md")" \
        "$(jq -r '.groups[0].rows | max_by(.results[0].over_bound | [.time_glibc, .time_best_peer] | max).name' "$scratch/out")"
}

seeds_cover_every_dimension() {
    "$runner" --list | grep ^random >"$scratch/out"
    same "$(wc -l <"$scratch/out")" 200
    local word
    for word in ' malloc' calloc posix_memalign realloc shifting 'head w' 'quarter w' 'page w' 'all w' \
        ', random' queue ', burst' scattered '1 in 50 ' '1 in 2000 ' 'threads$' sharing trims \
        'c [0-9]+ B' 'to [0-9.]+ MiB' ' [0-9]{3} MiB live'; do
        (($(grep -cE -- "$word" "$scratch/out") >= 10)) || same "$word" common
    done
}

notices_an_overwritten_block() {
    build_program faulty.so -shared -fPIC <<<'#include <stddef.h>
        static _Alignas(4096) char block[16 << 20];
        void *malloc(size_t size) { return block; }
        void *calloc(size_t count, size_t size) { return block; }
        void *realloc(void *old, size_t size) { return block; }
        int posix_memalign(void **result, size_t align, size_t size) { return !(*result = block); }
        void free(void *old) {}'
    refuses 1 "a live block was overwritten" env LD_PRELOAD="$scratch/faulty.so" bench/random 39
}

adds_baselines_and_leaves_split_atomics_out() {
    "$runner" --json "${brief[@]}" --peers none 'atomic-*' >"$scratch/out"
    holds '[.groups[].rows[].name] == ["atomic", "atomic-misaligned"]'
}

check "every workload runs on snug" every_workload_runs
check "every real program gives the same output on snug" every_program_runs
check "requests follow the seed and ranges" requests_follow_the_parameters
check "fresh blocks are filled once, and the best run counts" fresh_blocks_are_filled_once
check "ratios, means and the worst row add up" scores_add_up
check "footprint matches a known allocator" footprint_is_right
check "the random workloads' means and bounds add up" scoreboard_adds_up
check "the reported seeds cover every dimension" seeds_cover_every_dimension
check "a random workload notices an overwritten block" notices_an_overwritten_block
check "patterns add baselines and leave split atomics out" adds_baselines_and_leaves_split_atomics_out
check "an unknown row is refused" refuses 2 "'nothing'" "$runner" nothing
check "an unknown peer is refused" refuses 2 "'hoard'" "$runner" --peers hoard
check "a failure of snug's fails the run" same "$(status_of "$runner" --peers none nodes -- --bogus)" 1
finish
