#!/bin/sh
# A short, seeded run of the fuzzer. Arguments are libFuzzer's, and override these.
exec tests/system/fuzzer -seed=1 -runs=2000 -max_len=1500 -len_control=0 "$@"
