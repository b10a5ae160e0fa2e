#!/bin/bash
# Other projects' test suites give the same verdicts on snug as on glibc's malloc.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
snug=$PWD/.libs/libsnug-malloc.so
export PATH=/usr/bin:/bin PYTHONMALLOC=malloc PYTHONHASHSEED=0
cd "$scratch" || exit

# Those that lean on memory, threads, fork or C libraries. None needs a network.
modules=(array ast bigmem bytes bz2 collections compile ctypes decimal deque dict exceptions fork1
    gc itertools json list long lzma marshal memoryio memoryview mmap pickle pyexpat queue re
    resource set struct thread threading threading_local tracemalloc unicode wait3 wait4
    weakref xml_etree_c zlib)

# Prints how many tests ran, and the names of those that failed.
verdict() {
    LD_PRELOAD=$1 python3 -m test --verbose --timeout 900 "test_$2" 2>&1 |
        sed -nE 's/^(Ran [0-9]+).*/\1/p; /^(OK|FAIL|ERROR|Tests result|Result)/p' || true
}

cpython_agrees() {
    local on_snug
    on_snug=$(verdict "$snug" "$1")
    same "$on_snug" "$(verdict libc.so.6 "$1")"
    [[ $on_snug == *Ran* ]]
}

# stress-ng restarts a stressor that crashes, so its log counts as well as its status.
survives() {
    local library
    for library in libc.so.6 "$snug"; do
        LD_PRELOAD=$library stress-ng --verify --verbose --oomable --timeout 10 "$@" 2>&1 | tee log
        grep -q ' successful run' log
        same "$(grep -E 'snug: |fail:|error:|SIG(SEGV|ABRT|BUS)|ld.so' log || true)" ''
    done
}

for module in "${modules[@]}"; do
    check "CPython's test_$module" cpython_agrees "$module"
done
check "stress-ng malloc" survives --malloc 1 --malloc-ops 400000 --malloc-max 4096 --malloc-touch
check "stress-ng malloc, with threads" survives --malloc 1 --malloc-ops 400000 --malloc-pthreads 4 \
    --malloc-bytes 16K
check "stress-ng malloc, large" survives --malloc 1 --malloc-ops 20000 --malloc-max 64 \
    --malloc-bytes 16M
check "stress-ng bigheap" survives --bigheap 1 --bigheap-ops 16000 --bigheap-growth 64K
finish
