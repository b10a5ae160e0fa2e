#!/bin/bash
# The library's side of profiling: with every block recorded, without caches, and beside them.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
unset SNUG_MIN_ALIGN SNUG_REPORT
read -ra wrapper <<<"$TEST_WRAPPER"

records_at() {
    SNUG_PROFILE=$1 ./libtool --mode=execute "${wrapper[@]}" tests/profile/recording
}

for interval in 1 4k 64k; do
    check "SNUG_PROFILE=$interval" records_at "$interval"
done
finish
