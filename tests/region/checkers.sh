#!/bin/bash
# Plants each memory mistake, and expects Valgrind and AddressSanitizer to report it. The program
# uses the ordinary shared library, built with neither tool in mind.
set -uo pipefail
top=${srcdir:-.}
# shellcheck source=../support/tap.sh
source "$top/tests/support/tap.sh"

read -ra cc <<<"${CC:-cc}"
cc+=(-gdwarf-4 -I"$top/include" -L.libs "-Wl,-rpath,$PWD/.libs")

# build PROGRAM SOURCE FLAG...
build() {
    "${cc[@]}" "$top/tests/region/$2" "${@:3}" -o "$scratch/$1" || exit
}

build plain mistakes.c -lsnug
build sanitized mistakes.c -lsnug -fsanitize=address
build sanitized-static mistakes.c .libs/libsnug.a -pthread -fsanitize=address
build sanitized-library mistakes.c -D_GNU_SOURCE -I. -I"$top/lib" "$top"/lib/region/*.c \
    .libs/libsnug.a -pthread -fsanitize=address
build forks forks.c -lsnug -pthread -fsanitize=address
build beside-sanitized beside_malloc.c -lsnug -fsanitize=address
build beside-replaced beside_malloc.c -lsnug-malloc

run() {
    local tool=$1
    shift
    case $tool in
    memcheck)
        valgrind -q --error-exitcode=1 --leak-check=full --read-inline-info=no "$scratch/plain" "$@"
        ;;
    asan) ASAN_OPTIONS=symbolize=0 "$scratch/sanitized" "$@" ;;
    asan-*) ASAN_OPTIONS=symbolize=0 "$scratch/sanitized-${tool#asan-}" "$@" ;;
    esac
}

# reports TOOL SOURCE ACTION PATTERN: with no pattern, the run must be clean and silent.
reports() {
    local report status=0
    report=$(run "$1" "$2" "$3" 2>&1) || status=$?
    echo "$report"
    if [[ -z $4 ]]; then
        [[ $status == 0 && -z $report ]]
    else
        [[ $status != 0 && $report =~ $4 ]]
    fi
}

# expect TOOL SOURCES ACTION [PATTERN]
expect() {
    local source
    for source in $2; do
        check "$1 $source $3" reports "$1" "$source" "$3" "${4-}"
    done
}

pools='pool buffer-pool'
zones='zone buffer-zone'
regions="arena big-arena buffer-arena spilling-arena $pools"
write='Invalid write of size 1'
freed="$write.*1 bytes inside a block of size (32|24) free'd"

expect memcheck "heap $regions" correct
expect memcheck 'arena buffer-arena' live_at_exit
expect memcheck heap buffer_reused
expect memcheck 'heap arena pool' overrun "$write.*0 bytes after a block of size 32"
expect memcheck 'big-arena buffer-arena buffer-pool' overrun "$write"
expect memcheck 'heap arena pool' underrun "$write"
expect memcheck 'heap pool' use_after_free "$freed"
expect memcheck buffer-pool use_after_free "$write"
expect memcheck 'arena pool' use_after_reset "$freed"
expect memcheck 'big-arena buffer-arena buffer-pool' use_after_reset "$write"
expect memcheck 'arena buffer-arena' use_after_rewind "$freed"
expect memcheck arena use_after_shrink "$write.*0 bytes after a block of size 8"
expect memcheck 'arena pool' use_after_destroy "$write"
expect memcheck 'heap pool' double_free 'Invalid free|double free'
expect memcheck pool interior_free 'Invalid free'
expect memcheck 'heap arena buffer-arena pool' uninitialised_read 'depends on uninitialised'
expect memcheck "heap arena $pools" leak 'in (8|9|10) blocks are definitely lost'
expect memcheck 'arena pool' never_destroyed 'definitely lost.*snug_(arena|pool)_create'

expect memcheck "$zones" correct
expect memcheck zone overrun "$write.*0 bytes after a block of size 32"
expect memcheck buffer-zone overrun "$write"
expect memcheck "$zones" use_after_free "$freed"
expect memcheck zone use_after_shrink "$write.*0 bytes after a block of size 8"
expect memcheck zone use_after_destroy "$write"
expect memcheck zone double_free 'Invalid free'
expect memcheck zone uninitialised_read 'depends on uninitialised'
expect memcheck "$zones" leak 'in (8|9|10) blocks are definitely lost'
expect memcheck zone never_destroyed 'definitely lost.*snug_zone_create'

poison='AddressSanitizer: use-after-poison'
expect asan "$regions" correct
expect asan 'arena buffer-arena' live_at_exit
expect asan heap buffer_reused
expect asan "$regions" overrun "$poison"
expect asan "$regions" underrun "$poison"
expect asan "$regions" use_after_reset "$poison"
expect asan 'arena big-arena buffer-arena' use_after_rewind "$poison"
expect asan 'arena big-arena buffer-arena' use_after_shrink "$poison"
expect asan 'arena big-arena pool' use_after_destroy "$poison"
expect asan "$pools" use_after_free "$poison"
expect asan "$pools" double_free "$poison"
expect asan "$pools" interior_free 'not a live slot'
expect asan "$zones" correct
for action in overrun underrun use_after_free use_after_shrink double_free; do
    expect asan "$zones" "$action" "$poison"
done
expect asan zone use_after_destroy "$poison"
expect asan "$zones" interior_free 'not a live block'
expect asan-library "$zones arena pool" correct
expect asan-static 'arena pool' correct
expect asan-static 'arena pool' overrun "$poison"

leaks_only_what_is_lost() {
    local report
    "$scratch/beside-sanitized" hold
    report=$(ASAN_OPTIONS=symbolize=0 "$scratch/beside-sanitized" lose 2>&1) || true
    [[ $report == *'detected memory leaks'* ]]
}

malloc_is_snugs_only_on_request() {
    local status=0 memcheck=(valgrind -q --error-exitcode=2 --read-inline-info=no)
    "${memcheck[@]}" "$scratch/beside-replaced" measure || status=$?
    same "$status" 1
    "${memcheck[@]}" --soname-synonyms=somalloc=nouserintercepts "$scratch/beside-replaced" measure
}

check "a child of fork never waits for the checker's lock" "$scratch/forks"
check "asan follows pointers in the heap's blocks" leaks_only_what_is_lost
check "memcheck leaves libsnug-malloc its malloc on request" malloc_is_snugs_only_on_request

finish
