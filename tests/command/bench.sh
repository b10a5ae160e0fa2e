#!/bin/bash
# The benchmark suite runs, and its arithmetic is right. No time is checked.
# shellcheck disable=SC2016
source "$(dirname "$0")/common.sh"

runner=$PWD/bench/runner/snug-bench
brief=(--time 1 --repeats 1)

every_workload_runs() {
    "$runner" --json "${brief[@]}" --peers none aligned plain parity entry static threads scaling \
        access -- --live 128 --rounds 1 >"$scratch/out"
    holds 'all(.groups[].rows[].results[]; .nanoseconds.median > 0)'
    same "$(jq '[.groups[].rows[]] | length' "$scratch/out")" \
        "$(bench/workload --list | grep -cv ^split-atomics)"
}

every_program_runs() {
    "$runner" --json "${brief[@]}" --peers none programs >"$scratch/out"
    holds '.groups[0].rows | length == 7 and all(.results[0].peak_bytes.median > 1e7)'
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

adds_baselines_and_leaves_split_atomics_out() {
    "$runner" --json "${brief[@]}" --peers none 'atomic-*' >"$scratch/out"
    holds '[.groups[].rows[].name] == ["atomic", "atomic-misaligned"]'
}

check "every workload runs on snug" every_workload_runs
check "every real program gives the same output on snug" every_program_runs
check "requests follow the seed and ranges" requests_follow_the_parameters
check "ratios, means and the worst row add up" scores_add_up
check "footprint matches a known allocator" footprint_is_right
check "patterns add baselines and leave split atomics out" adds_baselines_and_leaves_split_atomics_out
check "an unknown row is refused" refuses 2 "'nothing'" "$runner" nothing
check "an unknown peer is refused" refuses 2 "'hoard'" "$runner" --peers hoard
check "a failure of snug's fails the run" same "$(status_of "$runner" --peers none nodes -- --bogus)" 1
finish
