# Sourced by the scripts in this folder.
# shellcheck shell=bash disable=SC2034
source "$(dirname "${BASH_SOURCE[0]}")/../support/tap.sh"

snug=$PWD/cli/snug/snug
subject=$PWD/tests/command/subject
toy=$PWD/tests/command/.libs/toy.so
library=$PWD/.libs/libsnug-malloc.so
unset LD_PRELOAD SNUG_MIN_ALIGN SNUG_PROFILE SNUG_REPORT
exec </dev/null

# status_of COMMAND...: prints its exit status, and keeps its output in $scratch/{out,err}.
status_of() {
    local status=0
    "$@" >"$scratch/out" 2>"$scratch/err" || status=$?
    echo "$status"
}

# refuses STATUS WORDS COMMAND...: it ends with STATUS, prints nothing, and says WORDS on stderr.
refuses() {
    same "$(status_of "${@:3}")" "$1"
    cat "$scratch/err"
    grep -qF -- "$2" "$scratch/err"
    same "$(cat "$scratch/out")" ""
}

# holds FILTER [FILE]: jq finds it true of the JSON.
holds() {
    jq -e "$1" "${2:-$scratch/out}" || { cat "${2:-$scratch/out}" && false; }
}

# The block counts, one for each report in a file, of the request that the subject makes.
subject_blocks() {
    awk '$1 == 256 && $2 == "65-128" { print $3 }' "$1" | xargs
}

# documents_options_of COMMAND...: the manual names every option that --help does.
documents_options_of() {
    local command option
    for command; do
        "$snug" --help | grep "^  $command "
        "$snug" "$command" --help >"$scratch/out"
        grep "^Usage: snug $command " "$scratch/out"
        while read -r option; do
            sed -n '/^\.TP/ { n; s/\\-/-/g; p }' "$(dirname "$0")/../../man/snug.1" | grep -E -- "--$option\b" || same "$option" documented
        done < <(sed -nE 's/^ {2}( {4}|-[a-z], )--([a-z-]+).*/\2/p' "$scratch/out" | grep -vx usage)
    done
}

# has_ended PID: it is gone, or a zombie, within a minute.
has_ended() {
    [[ $1 ]] || return
    for _ in {1..600}; do
        grep -qs '^State:.[^Z]' "/proc/$1/status" || return 0
        sleep 0.1
    done
    kill -KILL "$1"
    false
}

# A main that takes malloc's address, and $scratch/own: the same with the toy allocator built in.
main_with_malloc='#include <stdlib.h>
    int main(void) { void *(*volatile take)(size_t) = malloc; return !take(1); }'
build_with_own_malloc() {
    local top
    top=$(dirname "$0")/../..
    build_program own -D_GNU_SOURCE -fno-builtin -I"$top/include" "$top/tests/command/toy.c" <<<"$main_with_malloc"
}

# build_program NAME FLAG...: compiles C from stdin to $scratch/NAME.
build_program() {
    $CC -xc - -o "$scratch/$1" "${@:2}"
}
