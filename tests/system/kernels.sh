#!/bin/bash
# The heap's tests again, on kernels unlike this one: see tests/support/kernel.h.
set -o pipefail
status=0

# under SETTING PROGRAM [PATTERN]
under() {
    env "$1" CRITERION_TEST_PATTERN="${3:-*}" "tests/system/$2" | sed "s/\$/ with $1/" || status=1
}

for pages in TEST_PAGE_KIB=16 TEST_PAGE_KIB=64; do
    under "$pages" api-on-kernel
done
under TEST_PAGE_KIB=64 faults 'faults/mmap_fails_once'
under TEST_PAGE_KIB=64 load 'footprint/a_freed_gib_of_medium*'
under TEST_PAGE_KIB=64 load 'address_space/a_limit*'
under TEST_PAGE_KIB=64 load 'address_space/one_block_grows*'
under TEST_HUGE_PAGES=always load 'footprint/untouched*'
under TEST_HUGE_PAGES=always load 'thread_cost/an_idle_thread*'
under TEST_IGNORED_ADVICE=yes api-on-kernel 'blocks/*'
under TEST_IGNORED_ADVICE=yes api-on-kernel 'sequences/*'
exit "$status"
