#!/bin/bash
# snug compare. Nothing here depends on how long a run takes.
# shellcheck disable=SC2016
source "$(dirname "$0")/common.sh"

compare() {
    "$snug" compare "$@" >"$scratch/out"
}

# Each run appends what malloc(1) gave it, which tells the allocators apart.
runs_on_each_allocator_in_turn() {
    compare --json --runs 2 --align 32,256 --vs "$toy" -- sh -c '"$0" usable >>"$1"' "$subject" "$scratch/log"
    holds '[.allocators[].name] | .[:2] == ["glibc", "jemalloc"] and .[-3:] == ["toy", "snug/32", "snug/256"]'
    holds '.runs == 2 and all(.allocators[]; .failure == null and (.seconds.runs | length) == 2)'
    xargs <"$scratch/log" | grep -Ex '24 24 8( [0-9]+)* 1 32 256 8( [0-9]+)* 1 32 256 24'
}

finds_peak_memory() {
    compare --json --runs 1 --align 16 "$subject" fill
    holds 'all(.allocators[].peak_bytes.median / 1048576; . >= 40 and . < 60)'
}

# At a minimum alignment of 4096, perl's many small blocks take several times the memory.
tells_difference_from_noise() {
    local program=(perl -e '@words = map { "word $_" } 1 .. 2000')
    compare --runs 5 --align 16,4096 "${program[@]}"
    cat "$scratch/out"
    grep -E '^snug/4096 .* MiB ±[0-9]+% +[0-9.]+x$' "$scratch/out"
    grep -E '^4096 against 16 .*x +[0-9.]+x$' "$scratch/out"
    compare --runs 1 --align 16,4096 "${program[@]}"
    grep -E '^snug/4096 .* MiB +\(within noise\) [0-9.]+x$' "$scratch/out"
    grep 'It takes 5 runs' "$scratch/out"
}

each_run_reads() {
    rm -f "$scratch/sums"
    compare --runs 1 --align 16 sh -c 'cksum >>"$0"' "$scratch/sums"
    same "$(sort -u "$scratch/sums")" "$1"
}

# shellcheck disable=SC2094
replays_input() {
    seq 100000 >"$scratch/input"
    local whole
    whole=$(cksum <"$scratch/input")
    each_run_reads "$whole" <"$scratch/input"
    each_run_reads "$whole" < <(seq 100000)
    { read -r && each_run_reads "$(seq 2 100000 | cksum)"; } <"$scratch/input"
}

does_not_wait_for_unread_input() {
    mkfifo "$scratch/fifo"
    timeout 60 "$snug" compare --runs 1 true <>"$scratch/fifo"
    timeout 60 "$snug" compare --runs 1 head -n 1 < <(yes)
}

shows_a_failure() {
    local program=(sh -c 'test "$("$0" usable)" != 1 || { echo unlucky >&2; exit 3; }' "$subject")
    compare --runs 1 --vs "$toy" "${program[@]}"
    grep -E '^toy +failed' "$scratch/out"
    grep -x 'toy failed: exit status 3: unlucky' "$scratch/out"
    compare --json --runs 1 --vs "$toy" "${program[@]}"
    holds '[.allocators[] | select(.failure) | [.name, .seconds]] == [["toy", null]]'
}

accepts_a_status_on_request() {
    refuses 1 "--ignore-status" "$snug" compare false
    compare --json --runs 1 --ignore-status false
    holds 'all(.allocators[]; .failure == null)'
}

keeps_arguments_whole() {
    compare --json --runs 1 -- echo '$(false)' 'a "b"' --json $'\xff'
    holds '.command == ["echo", "$(false)", "a \"b\"", "--json", "?"]'
}

sees_through_programs() {
    local source='#include <stdlib.h>
        int main(void) { void *(*volatile take)(size_t) = malloc; return !take(1); }'
    build_program stub -fno-pie -no-pie <<<"$source"
    compare --json --runs 1 "$scratch/stub"
    holds 'all(.allocators[]; .failure == null)'

    local top
    top=$(dirname "$0")/../..
    build_program own -D_GNU_SOURCE -fno-builtin -I"$top/include" "$top/tests/command/toy.c" <<<"$source"
    refuses 1 "malloc belongs to the program $scratch/own" "$snug" compare "$scratch/own"
    refuses 1 "malloc belongs to the program $scratch/own" "$snug" compare env "$scratch/own"
}

displaces_a_linked_allocator() {
    build_program linked -Wl,--no-as-needed,-rpath,"${toy%/*}" -xnone "$toy" <<<'#include <malloc.h>
        int main(void) { return malloc_usable_size(malloc(1)) == 1; }'
    same "$(status_of "$scratch/linked")" 1
    compare --json --runs 1 "$scratch/linked"
    holds 'all(.allocators[]; .failure == null)'
}

takes_any_library_name() {
    cd "$scratch"
    cp "$toy" 'lib a:b.so.1'
    compare --json --runs 1 --vs 'lib a:b.so.1' --vs "mine=$toy" --vs "glibc=$toy" true
    holds '[.allocators[].name][-5:-2] == [" a:b", "mine", "glibc (2)"]'
    holds 'all(.allocators[]; .failure == null)'
}

shows_progress_only_on_a_terminal() {
    script -qec "'$snug' compare --runs 1 true" /dev/null | grep -F '] true on snug/64'
    same "$(status_of "$snug" compare --runs 1 true)" 0
    same "$(cat "$scratch/err")" ""
}

check "runs on each allocator in turn" runs_on_each_allocator_in_turn
check "finds peak memory" finds_peak_memory
check "tells a difference from noise" tells_difference_from_noise
check "every run reads the same input" replays_input
check "does not wait for input that is never read" does_not_wait_for_unread_input
check "shows a peer's failure and its cause" shows_a_failure
check "accepts a failing status only on request" accepts_a_status_on_request
check "keeps arguments whole" keeps_arguments_whole
check "knows a program's own malloc from a stub" sees_through_programs
check "displaces an allocator that the program links" displaces_a_linked_allocator
check "takes any library name" takes_any_library_name
check "shows progress only on a terminal" shows_progress_only_on_a_terminal
check "refuses a library with no malloc" refuses 2 "'libm.so.6' is not an allocator" \
    "$snug" compare --vs libm.so.6 true
check "refuses a file that is no library" refuses 2 "cannot be preloaded" "$snug" compare --vs "$0" true
check "refuses a missing library" refuses 2 "'no/such.so'" "$snug" compare --vs no/such.so true
check "refuses a bad list" refuses 2 "--align: 'x'" "$snug" compare --align 16,x true
check "refuses zero runs" refuses 2 "--runs: '0'" "$snug" compare --runs 0 true
finish
