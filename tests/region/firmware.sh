#!/bin/bash
# Builds the buffer forms with no C library: runs them on two emulated Cortex-M boards, links them
# for an 8-bit AVR and compiles them for a 16-bit MSP430. Prints the figures in docs/firmware.md.
set -uo pipefail
top=${srcdir:-.}
# shellcheck source=../support/tap.sh
source "$top/tests/support/tap.sh"
here=$top/tests/region/firmware

flags=(-std=c11 -ffreestanding -I"$top/include" -Wall -Wextra -Wpedantic -Wconversion -Werror)

compile_library() {
    local source
    for source in "$top"/lib/region/*.c; do
        "${cc[@]}" -c "$source" -o "$1/$(basename "$source" .c).o"
    done
}

# build NAME COMPILER...: sets `cc` and `objects` for the cases that follow.
build() {
    cc=("${@:2}" "${flags[@]}")
    mkdir "$scratch/$1"
    check "$1 builds" compile_library "$scratch/$1"
    objects=("$scratch/$1"/*.o)
}

print_sizes() {
    echo '#include "arena_core.h"
#include "pool_core.h"
char arena_record[sizeof(snug_arena)] = {1}, pool_record[sizeof(snug_pool)] = {1};' |
        "${cc[@]}" -I"$top/lib/region" -xc -c - -o "$scratch/records.o"
    size "${objects[@]}" | awk 'NR > 1 { sub(/.*\//, "", $6); print "#", $6, $1 }'
    nm -S -td "$scratch/records.o" | awk '/_record/ { print "#", $4, $2 + 0 }'
}

# runs BOARD STATUS PROGRAM [QEMU_OPTION...]
runs() {
    "${cc[@]}" -nostdlib -DBYTES=12288 -T "$here/board.ld" "$here/board.c" "$3" "${objects[@]}" \
        -lgcc -o "$scratch/image"
    local status=0
    qemu-system-arm -machine "$1" -nodefaults -nic none -display none -semihosting \
        -kernel "$scratch/image" "${@:4}" || status=$?
    same "$status" "$2"
}

# Traced one instruction at a time, each line ends with the name of its function. Prints the most
# instructions that each call from main took.
count_instructions() {
    local one_at_a_time=(-accel 'tcg,one-insn-per-tb=on')
    [[ $(qemu-system-arm -help) == *one-insn-per-tb* ]] || one_at_a_time=(-singlestep)
    runs "$1" 0 "$here/zone.c" "${one_at_a_time[@]}" -d exec,nochain -D /dev/stdout | awk '
        $NF == "main" { if (count > most[call]) most[call] = count; count = 0; next }
        count++ == 0 { call = $NF }
        END { for (call in most) print call, most[call] }' |
        grep -E '^snug_zone_(alloc|aligned_alloc|free|resize|size|get_stats) '
}

# zone_calls_are_bounded BOARD MOST
zone_calls_are_bounded() {
    count_instructions "$1" | sort >"$scratch/counts"
    same "$(awk -v most="$2" '$2 <= most' "$scratch/counts" | wc -l)" 6
}

# Names that start with two underscores are the compiler's own arithmetic routines.
needs_no_libc() {
    "${cc[@]}" -c "$here/buffers.c" -o "$scratch/buffers.o"
    "${cc[@]}" -c "$here/zone.c" -o "$scratch/zone.o"
    nm -u "$scratch"/{buffers,zone}.o "${objects[@]}" >"$scratch/undefined"
    ! grep ' U ' "$scratch/undefined" | grep -Ev ' U (__|snug_|segment_)'
}

for target in 'm0 microbit -Os 1200' 'm0 microbit -O0' 'm3 mps2-an385 -Os 700' 'm3 mps2-an385 -O3'; do
    read -r core board level most <<<"$target"
    name=cortex-$core$level
    build "$name" arm-none-eabi-gcc -mcpu="cortex-$core" -mthumb "$level"
    if [[ $level == -Os ]]; then print_sizes; fi
    check "$name buffers" runs "$board" 0 "$here/buffers.c"
    check "$name example" runs "$board" 0 "$top/examples/firmware.c"
    check "$name double free faults" runs "$board" 255 "$here/double_free.c"
    check "$name zone" runs "$board" 0 "$here/zone.c"
    check "$name interior free faults" runs "$board" 255 "$here/interior_free.c"
    if [[ $most ]]; then
        check "$name zone calls are bounded" zone_calls_are_bounded "$board" "$most"
        sed 's/^/# /' "$scratch/counts"
    fi
done

build avr avr-gcc -mmcu=atmega328p -Os
print_sizes
for program in buffers zone; do
    check "avr links $program with no libc" "${cc[@]}" -nostdlib "$here/$program.c" "${objects[@]}" \
        -lgcc -o "$scratch/image"
done

build msp430 clang --target=msp430 -Os
print_sizes
check "msp430 needs no libc" needs_no_libc

finish
