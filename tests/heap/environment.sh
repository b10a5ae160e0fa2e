#!/bin/bash
# The environment variables. tests/command covers what SNUG_REPORT prints.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
unset SNUG_MIN_ALIGN SNUG_HUGE_PAGES SNUG_KEEP SNUG_PROFILE SNUG_REPORT
program=tests/heap/print-settings

# prints EXPECTED MODE SETTING...
prints() {
    same "$(env "${@:3}" "$program" "$2" 2>&1)" "$1"
}

# refuses SETTING: one line on stderr names it, and the program runs on the defaults.
refuses() {
    same "$(env "$1" "$program" align 2>"$scratch/stderr")" 16
    same "$(wc -l <"$scratch/stderr")" 1
    grep '^snug: ' "$scratch/stderr" | grep -F -- "${1%%=*}" | grep -F -- "${1#*=}"
}

# The kernel runs a program as set-uid only if that changes its user, which takes root to arrange.
# Anyone else can still see that the heap has no way to read the environment but the guarded one.
set_uid_ignores_the_environment() {
    same "$(nm -u .libs/libcore.a | grep -oE '\w*getenv$' | sort -u)" \
        secure_getenv
    ((EUID == 0)) || return 0
    local copy=$PWD/tests/heap/set-uid-copy
    install -o nobody -m 4700 "$program" "$copy"
    program=$copy prints 16 align SNUG_MIN_ALIGN=64 SNUG_HUGE_PAGES=bad SNUG_KEEP=bad SNUG_PROFILE=bad SNUG_REPORT=stderr
    rm "$copy"
}

check "the default alignment is 16" prints 16 align
check "an empty value is no value" prints 16 align SNUG_MIN_ALIGN= SNUG_HUGE_PAGES= SNUG_REPORT=
check "SNUG_MIN_ALIGN cannot lower it" prints 16 align SNUG_MIN_ALIGN=8
for align in 32 64 256 4096 65536; do
    check "SNUG_MIN_ALIGN=$align" prints "$align" align SNUG_MIN_ALIGN="$align"
done

check "auto refuses huge pages for a sparse block" prints refused sparse SNUG_HUGE_PAGES=auto
check "always wants them even there" prints wanted sparse SNUG_HUGE_PAGES=always
check "never refuses them" prints refused sparse SNUG_HUGE_PAGES=never
check "never refuses them for dense slabs too" prints 0 dense SNUG_HUGE_PAGES=never

check "SNUG_KEEP=0 keeps nothing" prints 0 kept SNUG_KEEP=0
for value in 64M 64m 64MB '64 MiB' 65536k 67108864; do
    check "SNUG_KEEP=$value keeps that much" prints 64 kept SNUG_KEEP="$value"
done
for value in all ALL 1G 99999999999999999999999T; do
    check "SNUG_KEEP=$value keeps everything" prints 200 kept SNUG_KEEP="$value"
done
for value in -1 M 64Q 1.5G 64MM none; do
    check "SNUG_KEEP=$value is refused" refuses SNUG_KEEP="$value"
done

for value in 0 48 64k abc -64 1e3 18446744073709551680 -18446744073709551552 -4294967232; do
    check "SNUG_MIN_ALIGN=$value is refused" refuses SNUG_MIN_ALIGN="$value"
done
for value in 1 sometimes nevermore %s%n; do
    check "SNUG_HUGE_PAGES=$value is refused" refuses SNUG_HUGE_PAGES="$value"
done
for value in yes 0 2G -1 table: table:-1 table:1x; do
    check "SNUG_PROFILE=$value is refused" refuses SNUG_PROFILE="$value"
done
check "an unwritable SNUG_REPORT is refused" refuses SNUG_REPORT=/dev/null/report
check "a set-uid program ignores them all" set_uid_ignores_the_environment
finish
