#!/bin/bash
# What the shared libraries export and need.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
export LC_ALL=C

# Everything but the shared state, and the start-up code that musl's crti.o exports.
exported() {
    readelf --dyn-syms --wide --demangle ".libs/$1.so" |
        awk '$5 ~ /GLOBAL|WEAK/ && $7 != "UND" && $7 != "ABS"' | tr -s ' ' | cut -d ' ' -f 9- |
        sed -E 's/unsigned (long|int)/size_t/' |
        grep -Ev '^snug_private_\w+@@SNUG_PRIVATE_|^_(init|fini)$' | sort
}

listed() {
    awk '/^SNUG_/ { node = $1 } /^ +snug_[a-z0-9_]+;/ { sub(/;/, ""); print $1 "@@" node }' \
        packaging/libsnug.map
}

# exports_the_list LIBRARY OVERRIDES: some stand in for glibc alone.
exports_the_list() {
    local absent='^#|^pthread_atfork$'
    [[ $(readelf --dynamic ".libs/$1.so") == *'[libc.so.6]'* ]] || absent+='|^(__.*|cfree|popen)$'
    diff <(listed | cat - "$2" | grep -Ev "$absent" | sort) <(exported "$1")
}

needs_only_libc() {
    local entries
    entries=$(readelf --dynamic ".libs/$1.so")
    grep -F "soname: [$1.so.0]" <<<"$entries"
    same "$(grep NEEDED <<<"$entries" | grep -Ev '\[(libc\.so|ld-)' || true)" ''
}

# A variable that is not exported has a copy in each library, and the two would drift apart.
# Thread-locals and the compiler's own start-up variables are not state of the heap.
shares_all_its_state() {
    local unshared
    unshared=$(nm --format=sysv .libs/libcore.a | tr -d ' ' |
        awk -F '|' '$4 == "OBJECT" && $7 ~ /^\.(bss|data)/ && $7 !~ /^\.data\.rel\.ro/ { print $1 }')
    same "$(grep -v '^snug_private_' <<<"$unshared" || true)" ''
    [[ -n $unshared ]]
}

check "libsnug exports what packaging/libsnug.map.in lists" exports_the_list libsnug /dev/null
check "libsnug-malloc adds what tests/system/overrides.txt lists" \
    exports_the_list libsnug-malloc "$(dirname "$0")/overrides.txt"
check "libsnug has a versioned name and needs only libc" needs_only_libc libsnug
check "libsnug-malloc has a versioned name and needs only libc" needs_only_libc libsnug-malloc
check "every variable is shared between the libraries" shares_all_its_state
finish
