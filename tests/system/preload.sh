#!/bin/bash
# Small programs, built as their authors would, under LD_PRELOAD.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
clients=$(dirname "$0")/clients
read -ra cc <<<"$CC -O2 -I$clients/../../../include"
read -ra cxx <<<"$CXX -std=c++17 -fsized-deallocation"
export LD_LIBRARY_PATH=$PWD/.libs

# The loader only complains about a library that it cannot preload, so any output is a failure.
preloaded() {
    LD_PRELOAD=libsnug-malloc.so "$@" >"$scratch/output" 2>&1 || echo "status $?" >>"$scratch/output"
    same "$(<"$scratch/output")" ''
}

# builds_and_runs COMPILER ARGUMENT...
builds_and_runs() {
    "$@" -o "$scratch/client"
    preloaded "$scratch/client"
}

plugin_throws() {
    "${cxx[@]}" -shared -fPIC "$clients/plugin.cpp" -o "$scratch/plugin.so"
    "${cc[@]}" "$clients/host.c" -ldl -o "$scratch/host"
    preloaded "$scratch/host" "$scratch/plugin.so"
}

check "a fortified program may use a block's slack" builds_and_runs \
    "${cc[@]}" -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3 "$clients/slack.c" -L.libs -lsnug
check "libsnug and a preloaded libsnug-malloc are one heap" builds_and_runs \
    "${cc[@]}" "$clients/one_heap.c" -L.libs -lsnug -ldl
check "a program's own operator new serves every form" builds_and_runs \
    "${cxx[@]}" "$clients/own_new.cpp"
check "it does so with the static library too" builds_and_runs \
    "${cxx[@]}" "$clients/own_new.cpp" -L.libs -Wl,-Bstatic -lsnug-malloc -Wl,-Bdynamic -pthread
check "bad_alloc reaches a program with a static C++ runtime" builds_and_runs \
    "${cxx[@]}" -static-libstdc++ "$clients/plugin.cpp"
check "bad_alloc reaches a C program's C++ plug-in" plugin_throws
finish
