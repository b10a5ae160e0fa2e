#!/bin/bash
# SNUG_REPORT, with the library preloaded by hand.
source "$(dirname "$0")/common.sh"

reporting_to() {
    SNUG_REPORT=$1 LD_PRELOAD=$library "${@:2}"
}

counts_exactly() {
    reporting_to stderr "$subject" allocate allocate 2>"$scratch/err"
    tr -s ' ' <"$scratch/err" | tee "$scratch/out"
    grep -qx 'snug report: subject (process [0-9]*)' "$scratch/out"
    grep -qx 'Peak memory: 256000 bytes in live blocks, [1-9][0-9]* bytes resident' "$scratch/out"
    grep -qx 'Waste at the peak: 144000 bytes from alignment, 12000 from rounding' "$scratch/out"
    grep -qx ' 256 256000 144000 12000 2000 312000' "$scratch/out"
    grep -qx ' 256 65-128 2000 200000 512000 312000 60.9%' "$scratch/out"
    grep -qx ' 256 100 2000 256 312000 60.9%' "$scratch/out"
}

keeps_its_name() {
    reporting_to stderr "$subject" retitle allocate 2>"$scratch/err"
    grep -x 'snug report: subject (process [0-9]*)' "$scratch/err"
}

# reports EXPECTED STEP...: the block counts on stderr.
reports() {
    reporting_to stderr "$subject" "${@:2}" 2>&1 | cat >"$scratch/err"
    same "$(subject_blocks "$scratch/err")" "$1"
}

leaves_reused_descriptors_alone() {
    reporting_to "$1" "$subject" allocate take-descriptors "$scratch/own" 2>"$scratch/err"
    same "$(cat "$scratch/own")" ""
    same "$(subject_blocks "$scratch/err")" 1000
}

appends_to_a_file() {
    echo earlier >"$scratch/file"
    reporting_to "$scratch/file" "$subject" allocate fork allocate 2>"$scratch/err"
    same "$(head -n 1 "$scratch/file")" earlier
    same "$(subject_blocks "$scratch/file")" "1000 2000"
    same "$(cat "$scratch/err")" ""
}

keeps_a_relative_path_in_place() {
    cd "$scratch"
    mkdir elsewhere
    build_program mover <<<'#include <stdlib.h>
        #include <unistd.h>
        int main(int c, char **v) { void *volatile b = malloc(1); return chdir(v[1]) || execv(v[2], v + 2); }'
    reporting_to relative ./mover elsewhere "$subject" allocate
    same "$(subject_blocks relative)" 1000
    same "$(ls elsewhere)" ""
}

ignores() {
    same "$(status_of reporting_to "$1" "$subject" allocate)" 0
    same "$(cat "$scratch/err")" "snug: ignoring SNUG_REPORT=$1: $2"
}

spares_a_segment_that_is_no_table() {
    local segment
    segment=$(ipcmk --shmem 4096 --mode 600 | tr -dc 0-9)
    SNUG_PROFILE=table:$segment LD_PRELOAD=$library "$subject" allocate 2>"$scratch/err" || true
    ipcrm --shmem-id "$segment"
    same "$(cat "$scratch/err")" "snug: ignoring SNUG_PROFILE=table:$segment: Invalid argument"
}

appends_a_line_of_json_for_each_process() {
    cd "$scratch"
    reporting_to json:lines "$subject" allocate fork
    same "$(grep -c '^{"program":"subject","pid":[0-9]*,.*}$' lines)" 2
    same "$(grep -cF '{"align":256,"blocks":1000,"asked_bytes":100000,"given_bytes":256000,"peak_bytes":256000,' lines)" 2
}

survives_a_closed_pipe() {
    exec 3> >(:)
    wait $!
    reporting_to stderr "$subject" allocate 2>&3
}

check "counts what was asked and given" counts_exactly
check "names a program that rewrites its arguments" keeps_its_name
check "counts every thread" reports 4000 threads
check "a forked child reports only its own blocks" reports "1000 2000" allocate fork allocate
check "prints once with both libraries loaded" reports 1000 load "$PWD/.libs/libsnug.so" allocate
check "prints after stderr is closed" reports 1000 allocate close-stderr
check "leaves reused descriptors alone" leaves_reused_descriptors_alone stderr
check "treats /dev/stderr as stderr" leaves_reused_descriptors_alone /dev/stderr
check "treats /dev/fd/2 as stderr" leaves_reused_descriptors_alone /dev/fd/2
check "appends each process to a file" appends_to_a_file
check "keeps a relative path in place" keeps_a_relative_path_in_place
check "names a path that it cannot write" ignores "$scratch/no/file" "No such file or directory"
check "spares a segment that is no table" spares_a_segment_that_is_no_table
check "appends a line of JSON for each process" appends_a_line_of_json_for_each_process
check "keeps the exit status when the reader has gone" survives_a_closed_pipe
finish
