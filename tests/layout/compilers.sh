#!/bin/bash
# Seeded random records: the engine against real compilers, and the command against both.
# LAYOUT_RECORDS sets how many each comparison gets, and LAYOUT_SEED the first seed.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

records=${LAYOUT_RECORDS:-300}
batch=$((records < 2000 ? records : 2000))
seeds=$(seq "${LAYOUT_SEED:-1}" $((${LAYOUT_SEED:-1} + records / batch - 1)))

engine_agrees() {
    local target=$1 rules=$2 seed
    shift 2
    for seed in $seeds; do
        "$oracle" "$target" "$rules" "$seed" "$batch" source >records.c
        "$@" -std=gnu11 -w -Wno-psabi -Wno-packed-bitfield-compat -c records.c -o records.o
        "$oracle" "$target" "$rules" "$seed" "$batch" check records.o
    done
}

command_agrees() {
    local target=$1 rules=$2 seed
    for seed in $seeds; do
        "$oracle" "$target" "$rules" "$seed" "$batch" header >records.h
        "$layout" --json --target "$target" records.h >records.json
        expect "$("$oracle" "$target" "$rules" "$seed" "$batch" rows)" \
            "$(jq -r "map(select(.type | test(\" r[0-9]\"))) | $rows" records.json)"
        expect "" "$(jq -r '.. | .unsupported? // empty' records.json)"
    done
}

# Each record gets some pragmas that GCC and clang read differently, before it or inside it.
scatter_pragmas() {
    awk -v seed="$1" 'BEGIN {
        srand(seed)
        count = split("push, 2|push, N|pop|pop, 4|push, 1, name|pop, absent|N|4||push", forms, "|")
        print "#define N 1"
    }
    function pragma() { return "_Pragma(\"pack(" forms[1 + int(rand() * count)] ")\") " }
    /^(struct|union) r/ {
        if (rand() < 0.2) printf "%s", pragma()
        if (rand() < 0.1) sub(/; /, "; " pragma())
    }
    { print }'
}

command_agrees_under_flags() {
    local seed
    for seed in $seeds; do
        "$oracle" i386-linux-gnu usual "$seed" "$batch" header | scatter_pragmas "$seed" >records.h
        "$layout" --json --cc gcc records.h -- "$@" >records.json
        (($(jq length records.json) > batch))
        assertions c <records.json | cat records.h - |
            gcc "$@" -w -Wno-psabi -Wno-packed-bitfield-compat -fsyntax-only -xc -
    done
}

# --reorder compiles every order, so a size that is claimed without it must be the same.
claims_are_true() {
    "$oracle" x86_64-linux-gnu usual 2 400 header >records.h
    local claims='.[] | [.type, .best.size]'
    expect "$(query "$claims" --cc gcc records.h --reorder -- "$@")" \
        "$(query "$claims" --cc gcc records.h --summary -- "$@")"
}

avr_rules=$( (($(avr-gcc -dumpversion | cut -d. -f1) < 10)) && echo old-avr || echo usual)

for flags in -m64 -m32 "-m32 -malign-double" -fpack-struct -fpack-struct=4 -mms-bitfields \
    "-mavx2 -mlong-double-64 -O2"; do
    # shellcheck disable=SC2086
    check "the command with stray pragmas and $flags" command_agrees_under_flags $flags
done

check "the savings claimed" claims_are_true -m64
check "the savings claimed with -mms-bitfields" claims_are_true -m64 -mms-bitfields

check "gcc on x86_64-linux-gnu" engine_agrees x86_64-linux-gnu usual gcc -m64
check "gcc on i386-linux-gnu" engine_agrees i386-linux-gnu usual gcc -m32
check "gcc on arm-none-eabi" engine_agrees arm-none-eabi usual arm-none-eabi-gcc
check "gcc on riscv32" engine_agrees riscv32 usual riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32
check "gcc on avr" engine_agrees avr "$avr_rules" avr-gcc

for target in $("$layout" --help | sed '1,/^Built-in targets/d'); do
    flags=(--target="$target")
    if [[ $target == arm-none-eabi ]]; then flags+=(-fshort-enums); fi
    # clang's long double on AVR is not today's avr-gcc's.
    if [[ $target != avr ]]; then
        check "clang on $target" engine_agrees "$target" clang clang "${flags[@]}"
    fi
    rules=usual
    if [[ $target == avr ]]; then rules=$avr_rules; fi
    if [[ $(query '.[].compiler' between.h --target "$target") == clang* ]]; then rules=clang; fi
    check "the command on $target" command_agrees "$target" "$rules"
done
finish
