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
    build_program stub -fno-pie -no-pie <<<"$main_with_malloc"
    compare --json --runs 1 "$scratch/stub"
    holds 'all(.allocators[]; .failure == null)'

    build_with_own_malloc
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

counts_processor_time_and_faults() {
    compare --json --runs 1 --align 16 --vs "$toy" sh -c '"$0" fill; sleep 0.2' "$subject"
    holds 'all(.allocators[]; .processor_seconds.median > 0 and .processor_seconds.median < .seconds.median - 0.1)'
    holds ".allocators[-2].page_faults.median * $(getconf PAGESIZE) / 1048576 | . >= 40 and . < 60"
    compare --runs 1 --align 16 true
    grep -E '^allocator +processor time +against glibc +page faults +against glibc$' "$scratch/out"
}

# Each run's background child starts a program during the next run, which waits for that.
blames_nobody_for_a_background_child() {
    local script='if [ -e "$0/waiting" ]; then echo >"$0/go"; read -r _ <"$0/done"; fi
        : >"$0/waiting"; (read -r _ <"$0/go"; env true; echo >"$0/done") &'
    mkfifo "$scratch/go" "$scratch/done"
    same "$(status_of "$snug" compare --json --runs 1 sh -c "$script" "$scratch")" 0
    echo >"$scratch/go"
    read -r <"$scratch/done"
    holds 'all(.allocators[]; .failure == null)'
    grep 'leaves processes running' "$scratch/err"
}

fails_when_every_allocator_does() {
    same "$(status_of "$snug" compare --runs 1 mkdir "$scratch/once")" 1
    grep '^snug/16 failed: exit status 1: mkdir' "$scratch/out"
    grep 'safe to repeat' "$scratch/err"
}

times_out_whatever_the_program_does() {
    local script='alarm 0; $SIG{ALRM} = $SIG{TERM} = "IGNORE"; open my $log, ">", shift;
        if (my $child = fork) { print $log $child; close $log } sleep 1000'
    refuses 1 "still running after 2 s" "$snug" compare --timeout 2 perl -e "$script" "$scratch/child"
    has_ended "$(cat "$scratch/child")"
}

leaves_the_programs_alarm_alone() {
    compare --runs 1 --align 16 --timeout 100 perl -e 'exit alarm 0'
    refuses 1 "Alarm clock" "$snug" compare --timeout 100 perl -e 'kill ALRM => $$'
}

takes_its_jobs_down_with_it() {
    mkfifo "$scratch/pid"
    "$snug" compare sh -c 'sleep 1000 & echo $! >"$0"; wait' "$scratch/pid" &
    local outer=$! inner
    read -r inner <"$scratch/pid"
    kill "$outer"
    wait "$outer" || same $? 143
    has_ended "$inner"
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
check "counts processor time and page faults" counts_processor_time_and_faults
check "blames no allocator for an earlier run's background child" blames_nobody_for_a_background_child
check "fails when every allocator does" fails_when_every_allocator_does
check "times out, children too, whatever the program does" times_out_whatever_the_program_does
check "leaves the program's alarm alone" leaves_the_programs_alarm_alone
check "takes the program's children down with it" takes_its_jobs_down_with_it
check "shows progress only on a terminal" shows_progress_only_on_a_terminal
check "refuses a library with no malloc" refuses 2 "'libm.so.6' is not an allocator" \
    "$snug" compare --vs libm.so.6 true
check "refuses a file that is no library" refuses 2 "cannot be preloaded" "$snug" compare --vs "$0" true
check "refuses a missing library" refuses 2 "'no/such.so'" "$snug" compare --vs no/such.so true
check "refuses a bad list" refuses 2 "--align: 'x'" "$snug" compare --align 16,x true
check "refuses zero runs" refuses 2 "--runs: '0'" "$snug" compare --runs 0 true
finish
