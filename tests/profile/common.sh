# Sourced by the tests of `snug profile`.
# shellcheck shell=bash disable=SC2034
source "$(dirname "${BASH_SOURCE[0]}")/../command/common.sh"
unset DEBUGINFOD_URLS

sources=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
planted=$scratch/planted

# As a distribution builds: optimised, and with no frame pointers.
flags=(-D_GNU_SOURCE -O2 -g -fomit-frame-pointer -fno-builtin)
CC+=" -std=gnu23"
$CC "${flags[@]}" "$sources/planted.c" -o "$planted"

# profile ARGUMENT...: the JSON goes where `holds` looks.
profile() {
    "$snug" profile --json -o "$scratch/out" "$@"
}

# figure KEY FUNCTION: its sum over the sites that have that function in their stack.
figure() {
    jq --arg name "$2" "[.sites[] | select(any(.stack[]; . == \$name)).$1] | add // 0" "$scratch/out"
}

# leaked FUNCTION MEBIBYTES
leaked() {
    same "$(figure live_bytes "$1")" $(($2 << 20))
}

# awaiting COMMAND...: starts one that ends in planted's `await`, and sets $outer and $inner.
awaiting() {
    exec 3< <(exec "$@" 2>"$scratch/awaiting.err")
    outer=$!
    read -r inner <&3
    trap 'kill -KILL "$inner" 2>/dev/null || true' EXIT
}
