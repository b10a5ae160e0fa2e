#!/bin/bash
# fork at a process's edges, and against the C library's own locks. A deadlock ends at the timeout.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
clients=$(dirname "$0")/clients
read -ra cc <<<"$CC -std=gnu23 -O2 -pthread -fno-builtin -I$clients/../../../include"
export LD_LIBRARY_PATH=$PWD/.libs
echo 'int main(void) { return 1; }' >"$scratch/main.c"

finishes() {
    same "$(timeout 120 "$@" 2>&1)" "done"
}

in_a_shared_library() {
    "${cc[@]}" -shared -fPIC "$clients/fork_at_exit.c" -o "$scratch/forks.so"
    "${cc[@]}" "$scratch/main.c" -Wl,--no-as-needed -L.libs -lsnug-malloc "$scratch/forks.so" \
        -o "$scratch/client"
    finishes "$scratch/client"
}

# builds_and_finishes ARGUMENT...
builds_and_finishes() {
    "${cc[@]}" "$@" -o "$scratch/client"
    finishes "$scratch/client"
}

# in_a_static_program LIBRARY
in_a_static_program() {
    builds_and_finishes -static "$scratch/main.c" "$clients/fork_at_exit.c" -Wl,--undefined=free \
        -Wl,--fatal-warnings ".libs/$1.a"
}

exports_its_stand_ins() {
    "${cc[@]}" "$scratch/main.c" -Wl,--undefined=free .libs/libsnug-malloc.a -o "$scratch/client"
    same "$(nm --dynamic --defined-only "$scratch/client" | grep -Ec ' (popen|__register_atfork)$')" 2
}

# after_closing_a_plugin LIBRARY
after_closing_a_plugin() {
    "${cc[@]}" -shared -Wl,--undefined=snug_malloc,--undefined=free ".libs/$1.a" \
        -o "$scratch/plugin.so"
    "${cc[@]}" "$clients/unloading_host.c" -ldl -o "$scratch/host"
    finishes "$scratch/host" "$scratch/plugin.so"
}

check "a static program's destructor may fork" in_a_static_program libsnug-malloc
check "so may one with libsnug.a" in_a_static_program libsnug
check "a plug-in with its own snug may be closed" after_closing_a_plugin libsnug-malloc
check "so may one with libsnug.a be closed" after_closing_a_plugin libsnug
# With musl, a dynamic program's destructor cannot fork amid threads, whatever the allocator.
if [[ $(readelf --dynamic .libs/libsnug.so) == *'[libc.so.6]'* ]]; then
    check "a library's destructor may fork" in_a_shared_library
    check "fork waits for pthread_atfork and popen" \
        builds_and_finishes "$clients/fork_in_libc.c" -L.libs -lsnug-malloc
    archive=(-z muldefs -u free .libs/libsnug-malloc.a)
    check "so it does with the static library" \
        builds_and_finishes "$clients/fork_in_libc.c" "${archive[@]}"
    check "so it does in a static program" \
        builds_and_finishes -static "$clients/fork_in_libc.c" "${archive[@]}"
    check "a program's shared libraries reach the static library's stand-ins" exports_its_stand_ins
fi
finish
