#!/bin/bash
# snug overhead. Bytes are checked against allocators whose costs are known; times are not checked.
# shellcheck disable=SC2016
source "$(dirname "$0")/common.sh"

overhead() {
    "$snug" overhead --runs 1 "$@" >"$scratch/out"
}

measures_bytes() {
    overhead --json --size 1000 --align 0x40,4KiB --vs "$toy"
    local cost='def cost($name; $align): .results[] | select(.allocator == $name and .align == $align);'
    holds "$cost"' cost("toy"; 64) | .usable_bytes == 1000 and (.resident_bytes - 1088 | fabs) < 2'
    holds "$cost"' cost("toy"; 4096) | (.overhead_bytes - 3096 | fabs) < 2'
    holds "$cost"' cost("snug"; 64) | .usable_bytes == 1024 and .resident_bytes >= 1024'
    holds 'all(.results[]; .size == 1000 and .nanoseconds > 0 and .failure == null)'
    holds '(.results | length) == 2 * (.allocators | length)'
}

shows_a_failure() {
    overhead --size 1m --align 64k --vs "$toy"
    grep -E '^1048576 +65536 +toy +failed$' "$scratch/out"
    grep -E '^1048576 +65536 +snug +1048576 .* ns$' "$scratch/out"
    grep '^toy failed on 1048576 at 65536: .*out of memory$' "$scratch/out"
}

writes_csv() {
    cp "$toy" "$scratch/=1+1,2.so"
    overhead --csv --size 4k --align 1 --vs "$scratch/=1+1,2.so"
    same "$(head -n 1 "$scratch/out")" \
        size,align,allocator,usable_bytes,resident_bytes,overhead_bytes,nanoseconds,spread,failure
    grep -E "^4096,1,\"'=1\+1,2\",4096,416[01]\.[0-9],6[45]\.[0-9],[0-9.]+,,$" "$scratch/out"
}

# gnuplot would run what stands between backquotes, and read a stray quote as the end of a name.
writes_svg() {
    cd "$scratch"
    overhead --svg --size 1m --align 64k --vs "<b>&\`touch ran\`';@x_1\\=$toy" --vs $'\xff'"=$toy"
    /usr/bin/python3 -c 'import sys, xml.etree.ElementTree as tree
print(*tree.parse(sys.argv[1]).getroot().itertext(), sep="\n")' out >text
    grep -Fx "<b>&\`touch ran\`’;@x_1\\" text
    grep -Fx '1 MiB at 64 KiB' text
    grep -Fx snug text
    [[ ! -e ran ]]
}

refuses_bad_sizes() {
    local size
    for size in '' 0 -1 4q 4kk k 0x 1.5 010 nan inf 2g 1e30 99999999999999999999 '1 2' 4iB; do
        refuses 2 "--size: '$size'" "$snug" overhead --size "$size"
    done
    refuses 2 "'096'" "$snug" overhead --size 4,096
    refuses 2 "--size: ''" "$snug" overhead --size 16,
    refuses 2 "more than 64 values" "$snug" overhead --size "$(seq -s, 65)"
}

fails_when_every_allocator_does() {
    ulimit -v 800000
    same "$(status_of "$snug" overhead --runs 1 --size 1g --align 16)" 1
    grep '^snug failed .*out of memory' "$scratch/out"
}

notices_a_full_disk() {
    "$snug" overhead --runs 1 --size 1m --align 16 2>"$scratch/err" >/dev/full && false
    grep "cannot write" "$scratch/err"
}

check "measures bytes per block" measures_bytes
check "shows a peer's failure and its cause" shows_a_failure
check "fails when every allocator does" fails_when_every_allocator_does
check "writes CSV in which names stay text" writes_csv
check "writes SVG in which names stay text" writes_svg
check "says that gnuplot is missing" refuses 1 gnuplot env PATH=/nowhere "$snug" overhead --svg
check "refuses bad sizes by name" refuses_bad_sizes
check "refuses a bad alignment" refuses 2 "'100' is not a power of two" "$snug" overhead --align 100
check "refuses two formats" refuses 2 "choose one" "$snug" overhead --json --csv
check "refuses a stray word" refuses 2 "'128'" "$snug" overhead --size 64 128
check "notices that its output was lost" notices_a_full_disk
finish
