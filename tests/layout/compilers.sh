#!/bin/bash
# Seeded random records: the engine against real compilers, and the command against the engine.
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
    local target=$1 seed
    for seed in $seeds; do
        "$oracle" "$target" usual "$seed" "$batch" header >records.h
        "$layout" --json --target "$target" records.h >records.json
        expect "$("$oracle" "$target" usual "$seed" "$batch" rows)" \
            "$(jq -r "map(select(.type | test(\" r[0-9]\"))) | $rows" records.json)"
        expect "" "$(jq -r '.. | .unsupported? // empty' records.json)"
    done
}

check "gcc on x86_64-linux-gnu" engine_agrees x86_64-linux-gnu usual gcc -m64
check "gcc on i386-linux-gnu" engine_agrees i386-linux-gnu usual gcc -m32
check "gcc on arm-none-eabi" engine_agrees arm-none-eabi usual arm-none-eabi-gcc
check "gcc on riscv32" engine_agrees riscv32 usual riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32
check "gcc on avr" engine_agrees avr usual avr-gcc

for target in $("$layout" --help | sed '1,/^Built-in targets/d'); do
    flags=(--target="$target")
    if [[ $target == arm-none-eabi ]]; then flags+=(-fshort-enums); fi
    # clang 14 aligns short to 2 on AVR, which no AVR program does.
    if [[ $target != avr ]]; then
        check "clang on $target" engine_agrees "$target" clang clang "${flags[@]}"
    fi
    check "the command on $target" command_agrees "$target"
done
((failures == 0))
