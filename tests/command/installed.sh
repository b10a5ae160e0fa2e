#!/bin/bash
# The command, installed and then moved to a place whose name LD_PRELOAD cannot hold.
source "$(dirname "$0")/common.sh"

root="$scratch/new home:1"

install_and_move() {
    MAKEFLAGS='' make -s DESTDIR="$scratch/stage" install-libLTLIBRARIES install-binPROGRAMS \
        install-pkglibLTLIBRARIES install-pkglibexecPROGRAMS
    mv "$scratch/stage" "$root"
    ln -s "$(find "$root" -type f -name snug)" "$scratch/snug"
}

runs() {
    "$scratch/snug" run cat /proc/self/maps | grep -F "$root"
    same "$("$scratch/snug" run --align 64 env "$subject" usable)" 64
}

profiles() {
    "$scratch/snug" profile --json --sample 1 "$subject" allocate >"$scratch/out"
    holds '.sites[0].peak_bytes == 256000'
}

measures() {
    "$scratch/snug" compare --json --runs 1 true >"$scratch/out"
    holds 'all(.allocators[]; .failure == null) and (.allocators[-1].library | contains("new home"))'
}

hands_over_to_layout() {
    local helper
    helper=$(dirname "$(find "$root" -name snug-probe)")/snug-layout
    rm -f "$helper"
    cp "$(type -P printf)" "$helper"
    same "$("$scratch/snug" layout '<%s>' 'a b' --help -- -DX)" '<a b><--help><--><-DX>'
}

says_that_layout_is_missing() {
    mkdir -p "$scratch/tree/cli/snug"
    cp "$snug" "$scratch/tree/cli/snug"
    refuses 1 "'snug layout' was not built" "$scratch/tree/cli/snug/snug" layout a.c
}

check "installs" install_and_move
check "runs a program on the installed library" runs
if [[ -x cli/profile/snug-profile ]]; then
    check "profiles with the installed helper" profiles
fi
check "measures with the installed probe" measures
check "hands its arguments to snug-layout" hands_over_to_layout
check "says when snug-layout was not built" says_that_layout_is_missing
finish
