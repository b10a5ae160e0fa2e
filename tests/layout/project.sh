#!/bin/bash
# Whole projects, from compile_commands.json.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

mkdir -p project/{build,include,src,vendor,system}
cd project || exit
echo 'struct shared { char a; long b; char c; };' >include/shared.h
echo 'struct theirs { char a; long b; char c; };' >system/theirs.h
echo 'struct vendored { char a; int b; char c; };' >vendor/v.c
printf '#include <%s.h>\n' stdio shared theirs | tee src/a.c >src/b.c
echo 'struct big { char a; long b; char c; long d; char e; long f; char g; long h; };' >>src/a.c
echo 'struct tight { long l; };' >>src/b.c
compile="gcc -m64 -O2 -flto -Werror -I../include -isystem ../system -MD -o x.o -c"
record build "$compile ../src/a.c" "$compile ../src/b.c" "$compile ../vendor/v.c" "gcc -c ../src/start.S"

test_own_types_once_each_by_gain() {
    local before
    before=$(find . | sort)
    expect "  gain     size  padding     heap block   type
    24       64       28       64 -> 48 * struct big  src/a.c:4
     8       24       14       32 -> 16 * struct shared  include/shared.h:1
     4       12        6             16   struct vendored  vendor/v.c:1
     0        8        0             16   struct tight  src/b.c:4

4 types with 48 bytes of padding, on x86_64-linux-gnu by gcc $(gcc -dumpfullversion)
3 could shrink, by 36 bytes in all; 2 would take a smaller heap block (*)" "$("$layout" -p build)"
    expect 3 "$("$layout" -p build --reorder | grep -c '^struct .* {')"
    expect "$before" "$(find . | sort)"
}

test_without_a_compiler() {
    local types='map([.type, .size, .best.size])'
    expect "$(query "$types" -p build)" "$(alone --json -p build | jq -c "$types")"
}

test_exclusion_and_least_saving() {
    local names='map(.type) | join(",")' pattern
    for pattern in vendor vendor/ 'v*.c' "$PWD/vendor"; do
        expect "struct shared,struct big,struct tight" "$(query "$names" -p build --exclude "$pattern")"
    done
    expect 4 "$(query length -p build --exclude project)"
    expect "src/a.c:4:" "$("$layout" -p build --check --min-saving 9 | cut -d' ' -f1)"
    "$layout" -p build --check --min-saving 9 --exclude src/a.c
}

test_a_type_that_flags_change_is_shown_each_way() {
    mkdir ../twice && cd ../twice
    echo 'struct s { char bytes[N]; };' >s.c
    record . "gcc -DN=1 -c s.c" "gcc -DN=2 -c s.c" "gcc -DN=1 -DOTHER -c s.c"
    expect "1 2" "$(query "$sizes" -p .)"
}

test_packing_that_no_offset_shows() {
    mkdir ../hidden && cd ../hidden
    echo '#define WIRE __attribute__((__packed__ /* on the wire */))' >wire.h
    printf '#include "wire.h"\nstruct s { int a, b; } WIRE;\n' >s.c
    record . "gcc -c s.c"
    expect "[1,null]" "$(query '.[] | [.align, .align_inferred]' -p .)"
    local header
    echo 'struct s { int a, b; } WIRE;' >s.c
    for header in 'a b#$.h' "it's.h"; do
        cp wire.h "$header"
        expect "[1,null]" "$(query '.[] | [.align, .align_inferred]' -p . -- -include "$header")"
    done
}

test_a_command_runs_and_writes_nothing_of_its_own() {
    mkdir -p ../guarded/tools && cd ../guarded
    cp ../between.h s.c
    printf '#!/bin/sh\ntouch "%s/ran"\nexit 1\n' "$PWD" | tee tools/gcc tools/as >tools/wrap
    chmod +x tools/*
    printf '*cc1:\n%%e the spec file was read\n' >own.specs
    echo '-wrapper tools/wrap' >more.txt
    record . "$PWD/tools/gcc -wrapper tools/wrap -Btools -fplugin=./p.so -specs=own.specs @more.txt \
-save-temps -fdump-tree-all -fstack-usage --coverage -MD -MF s.d -Wp,-MD,s2.d -Wa,-al=s.lst -m64 -c s.c"
    local before flag
    before=$(find . | sort)
    expect 24 "$(query "$sizes" -p . --reorder 2>../stderr)"
    expect "$before" "$(find . | sort)"
    for flag in -wrapper -Btools -fplugin -specs tools/gcc; do grep -F -- "$flag" ../stderr; done
    record . "tools/wrap -c s.c"
    refuses "tools/wrap, is unknown" -p .
    record . "gcc '--target=touch ran x' -c s.c"
    refuses "unknown target" -p .
    record . "gcc -m64 -I@more.txt -c s.c"
    query "$sizes" -p . 2>&1 | grep -F "leaving out -I@more.txt"
    [[ ! -e ran ]]
}

test_nothing_is_left_in_the_temporary_directory() {
    mkdir ../temporary
    TMPDIR=$PWD/../temporary "$layout" -p build --reorder >/dev/null
    expect "" "$(ls -A ../temporary)"
}

check_all
