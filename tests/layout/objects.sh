#!/bin/bash
# Objects, libraries and programs.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

cat >one.c <<'END'
#include <stdio.h>
#include "views.h"
struct connection c; struct frame f; union value v;
int main(void) { return stdout == NULL; }
END
printf '#include "views.h"\nstruct frame other;\n' >two.c

figures='map([.type, .size, .align, .line, (.members | map([.name, .bit_offset, .bit_size]))]) | sort'

test_every_kind_of_file_gives_the_figures_of_the_source() {
    local wanted flags file
    wanted=$(query "$figures" views.h)
    for flags in -gdwarf-2 -gdwarf-4 -gdwarf-5 "-g -gz" "-g -flto" "-g -gsplit-dwarf"; do
        # shellcheck disable=SC2086
        gcc $flags -fPIC -c one.c two.c
        expect "$wanted" "$(query "$figures" one.o)"
    done
    clang -g -c one.c -o clang.o
    gcc -g -fPIC -c one.c two.c
    ar rc both.a one.o two.o
    gcc -shared one.o two.o -o both.so
    gcc -g -fdebug-types-section one.c two.c -o program
    for file in clang.o both.a both.so program; do
        expect "$wanted" "$(query "$figures" "$file")"
    done
    expect "gcc $(gcc -dumpfullversion) true" "$(query '.[0] | "\(.compiler) \(.align_inferred)"' program)"
    query '.[].type' program --all | grep -x 'struct _IO_FILE'
}

test_an_object_leaves_out_the_compilers_own_types() {
    printf '#include <vector>\nstruct s { std::vector<int> v; } s;\n' >user.cc
    g++ -g -c user.cc
    expect "struct s" "$(query '.[].type' user.o)"
}

test_other_machines() {
    echo 'struct s { char c; long l; short bits : 3, more : 5; } s;' >small.c
    local summary='.[] | [.target, .size, .members[3].bit_offset]'
    avr-gcc -gdwarf-4 -c small.c
    expect '["avr",6,43]' "$(query "$summary" small.o)"
    arm-none-eabi-gcc -g -mbig-endian -gdwarf-3 -c small.c
    expect '["arm",12,67]' "$(query "$summary" small.o)"
    xtensa-lx106-elf-gcc -g -c small.c
    expect '["xtensa",12,67] struct s' "$(query "$summary" small.o) $(query '.[].type' small.o)"
    clang --target=x86_64-w64-mingw32 -g -c small.c
    ar rc small.a small.o
    expect '["x86_64-windows",12,67]' "$(query "$summary" small.o)"
    expect '["x86_64-windows",12,67]' "$(query "$summary" small.a)"
    head -c 400 small.o >cut.o
    refuses "cut.o: no debug information" cut.o
}

test_an_order_needs_no_source() {
    echo 'struct between b;' | cat between.h - | gcc -m64 -g -c -xc - -o between.o
    expect '[16,["d","i","c"],null]' "$(query '.[].best | [.size, .order, .declaration]' between.o --reorder)"
}

test_what_cannot_be_read() {
    gcc -c one.c -o bare.o
    refuses "build it with -g" bare.o
    gcc -g -c one.c
    head -c 500 one.o >cut.o
    refuses "cut.o: no debug information" cut.o
    ar rcT thin.a one.o
    refuses "thin archive" thin.a
    clang --target=arm64-apple-macos -g -c -xc between.h -o mach.o
    refuses "neither source text nor" mach.o
    refuses "already compiled" one.o --target avr
}

check_all
