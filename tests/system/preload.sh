#!/bin/bash
# Small programs, built as their authors would, under LD_PRELOAD.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
clients=$(dirname "$0")/clients
read -ra cc <<<"$CC -std=gnu23 -O2 -I$clients/../../../include"
read -ra cxx <<<"$CXX -std=c++23 -fno-builtin -fsized-deallocation"
export LD_LIBRARY_PATH=$PWD/.libs

# The loader only complains about a library that it cannot preload, so any output is a failure.
preloaded() {
    timeout 120 env LD_PRELOAD=libsnug-malloc.so "$@" >"$scratch/output" 2>&1 ||
        echo "status $?" >>"$scratch/output"
    same "$(<"$scratch/output")" ''
}

# builds_and_runs COMPILER ARGUMENT...
builds_and_runs() {
    "$@" -o "$scratch/client"
    preloaded "$scratch/client"
}

# plugin_succeeds HOST SOURCE [FLAG...]
plugin_succeeds() {
    "${cxx[@]}" -shared -fPIC -pthread "$clients/$2" "${@:3}" -ldl -o "$scratch/plugin.so"
    preloaded "$scratch/$1" "$scratch/plugin.so"
}

build_hosts() {
    "${cc[@]}" -c "$clients/host.c" -o "$scratch/host.o"
    "${cc[@]}" "$scratch/host.o" -ldl -o "$scratch/c-host"
    "${cxx[@]}" "$scratch/host.o" "$clients/wrapped_new.cpp" -rdynamic -ldl -o "$scratch/new-host"
}

# links_statically SOURCE: with libsnug-malloc.a, and nothing preloaded.
links_statically() {
    "${cxx[@]}" "$clients/$1" .libs/libsnug-malloc.a -pthread -o "$scratch/client"
    "$scratch/client"
}

check "a fortified program may use a block's slack" builds_and_runs \
    "${cc[@]}" -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3 "$clients/slack.c" -L.libs -lsnug
check "asking a fresh block's size draws no warning" "${cc[@]}" -Wall -Werror -c -o /dev/null -x c \
    <(printf '#include <snug.h>\n#include <stdlib.h>\nsize_t f(size_t n) { return snug_size(malloc(n)); }\n')
check "libsnug and a preloaded libsnug-malloc are one heap" builds_and_runs \
    "${cc[@]}" "$clients/one_heap.c" -L.libs -lsnug -ldl
check "a program's own operator new serves every form" builds_and_runs \
    "${cxx[@]}" "$clients/own_new.cpp"
check "it does so with the static library too" links_statically own_new.cpp
check "a program's own malloc serves new and the derived calls" builds_and_runs \
    "${cxx[@]}" -fPIE -pie "$clients/own_malloc.cpp"
check "it does so with the static library too" links_statically own_malloc.cpp
check "bad_alloc reaches a program with a static C++ runtime" builds_and_runs \
    "${cxx[@]}" -static-libstdc++ "$clients/plugin.cpp"
check "the plug-ins' hosts build" build_hosts
for runtime in '' -static-libstdc++; do
    check "bad_alloc reaches a C program's C++ plug-in $runtime" \
        plugin_succeeds c-host plugin.cpp $runtime
    for host in c-host new-host; do
        check "a plug-in's constructor may wait for a thread that allocates: $host $runtime" \
            plugin_succeeds "$host" waiting_plugin.cpp $runtime
    done
done
finish
