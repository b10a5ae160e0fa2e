#!/bin/bash
# snug profile --pprof, read by Go's own pprof.
source "$(dirname "$0")/common.sh"

"$snug" profile --sample 1 --pprof "$planted" leak nodes >"$scratch/heap.pb.gz"

# shows PATTERN OPTION...: pprof has no complaint, and prints such a line.
shows() {
    HOME=$scratch go tool pprof -unit B "${@:2}" "$scratch/heap.pb.gz" 2>"$scratch/err" | tee "$scratch/out"
    same "$(cat "$scratch/err")" ""
    grep -E "$1" "$scratch/out"
}

check "the default is what is still live" shows '^ *2097152B .* leak$' -top
check "allocated blocks" shows '^ *100000B? .* make_node$' -top -sample_index alloc_objects
check "waste, with its line" shows '^ *320000B .* make_node .*planted.c:[0-9]+$' -top -lines \
    -sample_index peak_alignment_waste
check "callers" shows '^ *0 .* 640000B .* cycle_nodes$' -top -sample_index peak_space
check "the alignment is a tag" shows '^ *6400000(\.0)?B .*: 64B$' -tags -sample_index alloc_space
finish
