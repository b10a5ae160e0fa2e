#!/bin/bash
# Whose answer is given, with and without the compiler at hand.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

named='.[] | "\(.target) \(.compiler | sub(" [0-9.]+"; "")) \(.size)"'

# agrees TARGET SOURCE COMPILER FLAG...
agrees() {
    local target=$1
    echo "$2" >case.h
    shift 2
    "$layout" --json case.h --target "$target" -- "${@:2}" | assertions c | cat case.h - |
        "$@" -w -fsyntax-only -xc -
}

test_what_only_gcc_knows() {
    agrees x86_64-linux-gnu $'#if __GNUC__ > 4\n#pragma pack(1)\n#endif\nstruct s { int a, b; };' gcc -m64
    agrees x86_64-linux-gnu 'struct s { char c; _Float128 q; _Decimal64 d; __float80 e; };' gcc -m64
    agrees x86_64-linux-gnu 'struct s { char c[__BIGGEST_ALIGNMENT__]; };' gcc -m64 -mavx2
    agrees i386-linux-gnu 'struct s { char c; int v __attribute__((vector_size(8))); };' gcc -m32
    agrees arm-none-eabi 'struct s { char c; enum { E } e; };' arm-none-eabi-gcc -mabi=aapcs-linux
    agrees avr 'struct s { __int24 i; const __memx char *p; char c[_Alignof(short)]; };' avr-gcc -mmcu=atmega328p
}

test_fast_integers() {
    printf '#include <stdint.h>\nstruct s { int_fast8_t a; uint_fast16_t b; };\n' >fast.h
    expect "8 8" "$(query "$sizes" fast.h --target arm-none-eabi,riscv32)"
    expect "arm-none-eabi clang with the target's integers 8
aarch64-linux-gnu clang with the target's integers 16" \
        "$(alone --json fast.h --target arm-none-eabi,aarch64-linux-gnu | jq -r "$named")"
}

test_each_compiler_answers_for_itself() {
    printf '#define N 1\n#pragma pack(N)\nstruct s { char c; int i; };\n' >differ.c
    expect "x86_64-linux-gnu gcc 8" "$(query "$named" differ.c "${on_x86_64[@]}")"
    expect "x86_64-linux-gnu clang 5" "$(query "$named" differ.c "${on_x86_64[@]}" --cc clang)"
    expect "x86_64-linux-gnu clang 5" "$(alone --json differ.c "${on_x86_64[@]}" | jq -r "$named")"
    expect "wasm32 clang 5" "$(query "$named" differ.c -- -target wasm32)"
    record . "clang -m64 -c differ.c"
    expect "x86_64-linux-gnu clang 5" "$(query "$named" differ.c -p .)"
    expect "x86_64-linux-gnu gcc 8" "$(query "$named" differ.c -p . --cc gcc)"
    expect "i386-linux-gnu gcc 8" "$(query "$named" differ.c --cc gcc --target i386-linux-gnu)"
    expect "riscv32 gcc 8" "$(query "$named" differ.c --cc riscv64-unknown-elf-gcc --target riscv32)"
    refuses "--cc absent-gcc: there is no such program" differ.c --cc absent-gcc
    refuses "it compiles for avr, not wasm32" differ.c --cc avr-gcc --target wasm32
    refuses "--cc true" differ.c --cc true
}

# recorded COMMAND: what a struct of a char and a pointer is under it.
recorded() {
    echo 'struct s { char c; void *p; };' >s.c
    record . "$1 s.c"
    query "$named" s.c -p . 2>stderr
}

test_no_compiler_or_triple_is_guessed() {
    expect "wasm32-unknown-emscripten clang 8" "$(recorded "emcc -c")"
    expect "x86_64-pc-windows-msvc clang 10" "$(recorded "cl.exe /nologo /Zp2 /D X /c")"
    [[ $(recorded "arm-none-linux-gnueabihf-gcc -c") == "arm"*"-linux-gnueabihf "* ]]
    record . "sdcc -c s.c"
    refuses "sdcc, is unknown" s.c -p .
    expect "8" "$(query "$sizes" s.c -p . --target riscv32)"
    record . "pdp11-aout-gcc -c s.c"
    refuses "unknown target 'pdp11-aout'" s.c -p .
}

test_flags_of_a_later_compiler() {
    expect "x86_64-linux-gnu gcc 16" "$(recorded "gcc -m64 -std=gnu23 -march=future -c")"
    grep -F "leaving out -march=future" stderr
    expect "x86_64-linux-gnu gcc 16" "$(recorded "g++ -m64 -std=gnu++23 -c")"
    expect "arm-none-eabi gcc 8" "$(recorded "arm-none-eabi-gcc -mcpu=cortex-m999 -mthumb -c")"
    expect "avr gcc 3" "$(recorded "avr-gcc -mmcu=avr999 -c")"
    expect "riscv32 gcc 8" "$(recorded "riscv-none-elf-gcc -march=rv32imac -mabi=ilp32 -c")"
    expect "riscv32 gcc 8" "$(recorded "riscv32-esp-elf-gcc -march=rv32imc_zicsr -c")"
    [[ $(recorded "msp430-elf-gcc -mmcu=msp430f5529 -c") == "msp430 "*" 4" ]]
}

test_xtensa() {
    expect "xtensa-lx106-elf gcc 8" "$(recorded "xtensa-esp99-elf-gcc -mlongcalls -c")"
    expect "xtensa-esp99-unknown-elf clang 8" "$(alone --json s.c -p . | jq -r "$named")"
    agrees xtensa-lx106-elf 'struct s { char c; long double d; __WCHAR_TYPE__ w; };' xtensa-lx106-elf-gcc
}

test_a_compiler_that_writes_coff() {
    expect '[24,16,null]' "$(query '.[] | [.size, .best.size, .unsupported]' between.h --reorder \
        --cc clang --target x86_64-w64-mingw32)"
    expect '["base shapes::Plain"]' "$(query '.[].bases | map(.declaration)' classes.hpp --type Derived \
        --cc clang --target i686-w64-mingw32)"
}

# By GNU rules these figures would fit too, and a smaller order would seem to exist.
test_microsoft_bit_fields_under_gcc() {
    local members='{ char a : 4; int i; short b : 4; char c[2]; int j; char d : 4; }'
    local best='.[] | [.size, .best.size, .best.declaration != null]'
    echo "struct s $members;" >flag.h
    echo "struct __attribute__((ms_struct)) s $members;" >attribute.h
    expect '[20,16,true]' "$(query "$best" flag.h --reorder -- -m64 -mms-bitfields)"
    expect '[20,16,true]' "$(query "$best" attribute.h --reorder -- -m64)"
}

test_other_spellings_of_flags() {
    mkdir -p sdk/include
    echo 'enum { N = __STDC_VERSION__ % 100 + (_OPENMP > 0) };' >sdk/include/n.h
    printf '#include <n.h>\nstruct s { char c[N]; };\n' >spelled.c
    record . "clang --std=c99 -fopenmp=libomp -iprefix sdk/ -iwithprefixbefore include -c spelled.c"
    expect 2 "$(query "$sizes" -p . 2>&1)"
}

test_a_precompiled_header() {
    cp between.h pch.h
    gcc -m64 -c pch.h
    expect "x86_64-linux-gnu gcc 16" "$(recorded "gcc -m64 -include pch.h -c")"
    expect "24" "$(query "$sizes" s.c -p . --type between)"
    expect "24" "$(alone --json s.c -p . --type between | jq -r "$sizes")"
}

test_a_type_in_a_function_that_the_compiler_drops() {
    echo 'static inline int f(void) { struct local { char c; int i; char d; } l = {0}; return l.c; }' >dropped.h
    expect '["struct local",12,8,true]' \
        "$(query '.[] | [.type, .size, .best.size, .best.declaration != null]' dropped.h --reorder)"
}

test_a_type_with_no_fixed_size_is_not_listed() {
    echo 'int f(int n) { struct varies { char c; int i[n]; } v; return sizeof v; }' | cat - between.h >vla.c
    expect "struct between" "$(query '.[].type' vla.c --cc gcc)"
}

check_all
