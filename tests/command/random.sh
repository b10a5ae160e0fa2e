#!/bin/bash
# snug's memory on random workloads stays within the scoreboard's bounds. No time is checked.
source "$(dirname "$0")/common.sh"

stays_within_bounds() {
    bench/runner/snug-bench --json --repeats 2 --seeds "$1" random >"$scratch/out"
    holds '.groups[0].rows[0].results[0].over_bound | .peak <= 1 and .trimmed <= 1 and .trimmed > 0'
}

for seed in {1..7}; do
    check "seed $seed: peak memory, and memory after a trim" stays_within_bounds "$seed"
done
finish
