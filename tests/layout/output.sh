#!/bin/bash
# What snug layout prints: text, JSON and SVG.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

without_versions() {
    sed -E 's/, (gcc|clang) [0-9.]+.*/, \1/'
}

test_table_and_byte_map() {
    "$layout" views.h "${on_x86_64[@]}" | without_versions | diff -u table.txt -
}

test_side_by_side() {
    "$layout" views.h --type connection --target x86_64-linux-gnu,i686-pc-windows-msvc |
        without_versions | diff -u comparison.txt -
}

test_members_that_differ_by_target() {
    printf 'struct s { char c;\n#ifdef _WIN32\nshort handle;\n#endif\n};\n' >platform.h
    "$layout" platform.h --target riscv32,i686-pc-windows-msvc | grep -qE 'short handle +- +- +2\* +2\*'
}

test_colour_only_when_wanted() {
    "$layout" views.h >plain
    "$layout" views.h --color always >coloured
    expect "0" "$(grep -c $'\e' plain)"
    grep -q $'\e\[31m' coloured
    sed $'s/\e\[[0-9;]*m//g' coloured | diff -u plain -
    TERM=xterm NO_COLOR='' script -qec "'$layout' between.h" /dev/null >terminal
    grep -q $'\e\[31m' terminal
    TERM=xterm NO_COLOR=1 script -qec "'$layout' between.h" /dev/null >terminal
    expect "0" "$(grep -c $'\e' terminal)"
}

test_json() {
    expect '{"type":"struct between","target":"x86_64-linux-gnu","size":24,"align":8,"padding":11,'\
'"heap_block":32,"members":[["c",0,8],["d",64,64],["i",128,32]],"best":[16,["d","i","c"],true]}' \
        "$(query '.[] | {type, target, size, align, padding, heap_block,
            members: .members | map([.name, .bit_offset, .bit_size]),
            best: .best | [.size, .order, .proven]}' between.h --reorder "${on_x86_64[@]}")"
    expect '["",160,["v4","v6"]]' "$(query '.[0].members[5] |
        [.name, .bit_offset, (.inner.members | map(.name))]' views.h "${on_x86_64[@]}")"
    expect '[[null,null],[true,null],[null,null],[true,true]]' \
        "$(query '.[].members | map([.misaligned, .splits_cache_line])' views.h --type frame \
            --cache-line 64)"
    echo '/* nothing */' >empty.h
    expect "[]" "$("$layout" --json empty.h 2>stderr)"
}

test_svg() {
    "$layout" views.h --svg --reorder --target x86_64-linux-gnu,i386-linux-gnu >picture.svg
    xmllint --xpath '//*[local-name() = "text"]/text()' picture.svg >labels
    grep -qx 'checksum is misaligned and splits a cache line' labels
    grep -qx 'i386-linux-gnu, gcc .*: differs from x86_64-linux-gnu' labels
    grep -qx 'could shrink to 4168 bytes (heap block 4352) by moving 2 members' labels
    grep -qx 'struct connection, before' labels
    grep -qx 'struct connection, after' labels
    grep -q '^size 4168, ' labels
    grep -qx 'cache line 1' labels
    grep -qx ':20' labels
    # The double is drawn 8 bytes wide, 8 bytes in; a byte is 32 pixels and the first is at 76.
    "$layout" between.h --svg "${on_x86_64[@]}" >picture.svg
    expect "332 256" "$(xmllint --xpath 'concat(//*[starts-with(*, "double d")]/@x, " ",
        //*[starts-with(*, "double d")]/@width)' picture.svg)"
}

test_names_stay_text() {
    local file=$'<a&"b\e[2J\xff>.hpp'
    echo 'template <int N> struct T { int i; }; struct 点 { T<1> 值; int &r; };' >"$file"
    expect $'["struct 点","值","<a&\\"b?[2J?>.hpp"]' \
        "$(query '.[] | [.type, .members[0].name, .file]' "$file" --type 点)"
    "$layout" --svg "$file" --type 点 >picture.svg
    xmllint --xpath 'string(/)' picture.svg >labels
    grep -qF 'T<1> 值' labels
    grep -qF 'int &r' labels
    "$layout" "$file" >text 2>&1
    expect "0" "$(grep -ac $'\e' text)"
}

test_nested_types_open_and_their_padding_counts() {
    printf '#include "between.h"\nstruct s { struct between two[2]; union { struct between b; char c[20]; } u; };\n' >outer.h
    expect '[0,26,null]' "$(query '.[] | [.padding, .nested_padding, .members[0].inner]' outer.h "${on_x86_64[@]}")"
    expect '["struct between",11]' \
        "$(query '.[].members[0].inner | [.type, .padding]' outer.h --expand "${on_x86_64[@]}")"
    expect 26 "$(alone --json outer.h "${on_x86_64[@]}" | jq '.[].nested_padding')"
    "$layout" outer.h --expand "${on_x86_64[@]}" >text
    grep -qF 'padding 0 (and 26 inside members)' text
    grep -qE '^ +56 +8 +double d$' text
}

test_declarations_are_spelled_as_in_c() {
    local members=('const char *const *names' 'int (*call)(unsigned long, ...)' 'short (*rows)[2][3]'
        'void (*table[4])(void)' 'volatile unsigned char port' 'const int fixed[2]' 'struct s *next')
    echo "struct s { $(printf '%s; ' "${members[@]}")};" >spelled.h
    expect "$(printf '%s\n' "${members[@]}")" "$(query '.[].members[].declaration' spelled.h)"
    echo 'struct __attribute__((capability("lock"))) m {};
        struct g { m lock; int n __attribute__((guarded_by(lock))); };' >guarded.hpp
    alone --json guarded.hpp --type g | jq -e '.[].members[1].declaration | test("0x") | not'
}

test_a_huge_member_is_abridged() {
    echo 'struct s { char c; long big[1L << 50]; };' >huge.h
    expect "12" "$("$layout" huge.h "${on_x86_64[@]}" | wc -l)"
    "$layout" huge.h --svg "${on_x86_64[@]}" | xmllint --noout -
}

test_a_full_disk_is_an_error() {
    local status=0
    "$layout" between.h >/dev/full 2>stderr || status=$?
    expect "2 snug layout: cannot write the output: No space left on device" "$status $(cat stderr)"
}

check_all
