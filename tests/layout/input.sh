#!/bin/bash
# What snug layout reads: files, flags, targets and compile_commands.json.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

test_worked_examples() {
    expect "$(sed 1d "$inputs/worked-examples.tsv" | sort)" \
        "$(query "$rows" --target all "$inputs/worked-examples.h" | sort)"
}

test_which_types_are_listed() {
    cat >kinds.c <<'END'
#include "between.h"
#define DEFINE(name) struct name { int i; }
struct forward;
typedef struct { char c; } only_typedef;
typedef struct tagged { struct nested { short s; } n; } alias;
typedef struct { char c; } wide __attribute__((aligned(32)));
static struct { long l; } variable;
DEFINE(from_macro);
int f(void) { union local { int i; } u = {0}; return u.i; }
END
    expect "only_typedef,struct tagged,struct nested,wide,struct (unnamed),struct from_macro,union local" \
        "$(query 'map(.type) | join(",")' kinds.c)"
    expect "struct between" "$(query '.[0].type' kinds.c --all)"
    expect "24 2 2" "$(query "$sizes" kinds.c --type 'struct between' --type alias --type nested)"
    expect "32" "$(query '.[0].align' kinds.c --type wide)"
    expect "24" "$(query "$sizes" kinds.c between.h ./between.h --type between)"
    refuses "--type forward" kinds.c --type forward
    refuses "--type union between" kinds.c --type "union between"
}

test_bad_arguments() {
    refuses "name at least one file"
    refuses "missing.h" missing.h
    refuses "put -p before it" .
    refuses "--frobnicate" between.h --frobnicate
    refuses "--type" between.h --type
    refuses "unknown target 'pdp11'" between.h --target avr,pdp11
    refuses "--target has an empty name" between.h --target avr,
    refuses "--pack takes a power of two, not '3'" between.h --pack 3
    refuses "not '-1'" between.h --pack -1
    refuses "not '64k'" between.h --cache-line 64k
    refuses "not 'pink'" between.h --color pink
    refuses "--json and --svg" between.h --json --svg
    refuses "-p nowhere" between.h -p nowhere
    refuses "-fno-such-flag" between.h -- -fno-such-flag
    refuses "c77" between.h -- -std=c77
}

test_a_file_that_does_not_compile() {
    echo 'struct s { char c; unknown_t u; };' >broken.h
    refuses "broken.h:1:20: error: unknown type name 'unknown_t'" broken.h --json
    refuses "broken.h:1:20: error: unknown type name 'unknown_t'" broken.h --target wasm32
    echo '#include "absent.h"' >lost.h
    refuses "absent.h: No such file" lost.h --check
    local status=0
    "$layout" --json broken.h between.h >stdout 2>stderr || status=$?
    expect "2 24" "$status $(jq -r "$sizes" stdout)"
}

test_a_type_too_large_for_the_target() {
    echo 'struct s { char first[30000], second[30000]; };' >large.h
    refuses "second: the size passes this target's limit of 32767 bytes" large.h --target msp430
}

test_deep_and_repeated_nesting() {
    local level
    echo 'union u0 { char c; };' >nested.h
    for level in $(seq 200); do
        echo "union u$level { union u$((level - 1)) a, b; int bits : 3; };" >>nested.h
    done
    expect "[4,null]" "$(query '.[] | [.size, .unsupported]' nested.h --type u200)"
}

test_flags_that_change_layout() {
    expect "16" "$(query "$sizes" between.h --target x86_64-linux-gnu -- -m32)"
    expect "24" "$(query "$sizes" between.h --target i386-linux-gnu -- -malign-double)"
    expect "13 13" "$(query "$sizes" between.h --target riscv32,wasm32 -- -fpack-struct)"
    expect "14 14 14" "$(query "$sizes" between.h --target riscv32,wasm32,i686-pc-windows-msvc --pack 2)"
    echo 'struct s { enum { A } e; };' >enum.h
    expect "1 4" "$(query "$sizes" enum.h --target arm-none-eabi,riscv32)"
    expect "4" "$(query "$sizes" enum.h --target arm-none-eabi -- -fno-short-enums)"
    expect "1" "$(query "$sizes" enum.h --target riscv32 -- -fshort-enums)"
}

test_other_spellings_and_other_targets() {
    expect "arm-none-eabi,i386-linux-gnu,powerpc64le-unknown-linux-gnu" \
        "$(query 'map(.target) | join(",")' between.h \
            --target thumbv7em-none-eabihf,i686-pc-linux-gnu,powerpc64le-linux-gnu)"
    echo 'struct s { char a : 1; int b : 1; };' >bits.h
    expect '[8,"Microsoft bit-fields under GNU rules"]' \
        "$(alone --json bits.h --target x86_64-w64-mingw32 | jq -c '.[] | [.size, .unsupported]')"
}

test_standard_headers_on_every_target() {
    printf '#include <%s>\n' stdint.h stddef.h stdbool.h string.h stdio.h >fixed.h
    echo 'struct s { uint64_t u; size_t n; bool b; };' >>fixed.h
    expect "24 16 24 16 24 24 16 16 16 12 11" "$(query "$sizes" fixed.h --target all)"
    printf '#include <%s>\n' cstdint cstddef >fixed.hpp
    echo 'struct S { std::uint64_t u; std::size_t n; std::byte b; };' >>fixed.hpp
    expect "24 16 24 16 24 24 16 16 16 12 11" "$(query "$sizes" fixed.hpp --target all)"
    printf '#include <sys/stat.h>\nstruct s { struct stat s; };\n' >host.h
    refuses "'sys/stat.h' file not found" host.h --target arm64-apple-macos
    refuses "'sys/stat.h' file not found" host.h --target x86_64-linux-android
    status=0
    alone host.h --target x86_64-linux-musl >stdout 2>stderr || status=$?
    [[ $status == 2 || $(alone host.h --target x86_64-linux-musl --type stat) == *musl*/stat.h* ]]
}

test_where_gcc_and_clang_differ() {
    cat >differ.c <<'END'
#include <stddef.h>
enum __attribute__((aligned(8))) e { E };
struct aligned_enum { char c; enum e e; };
struct strictest { char c; max_align_t m; };
struct counter { _Atomic long long n; };
struct holds_counter { char c; struct counter n; };
typedef long long wide;
typedef wide loose __attribute__((aligned(2)));
struct through_typedef { char c __attribute__((aligned(2 * __alignof__(wide)))); };
struct through_aligned_typedef { char c __attribute__((aligned(__alignof__(loose)))); };
struct bare { char c __attribute__((aligned)); };
struct sized { char c __attribute__((aligned(sizeof(struct holds_counter *)))); };
#pragma pack(4)
struct hidden_pack { long l : 30; short s : 13 __attribute__((aligned(32))); } __attribute__((aligned(32)));
END
    cat >differ.cpp <<'END'
struct Class { Class(); int i; };
struct __attribute__((packed)) Packed { char c; Class member; char d; int i; };
END
    local file
    for file in differ.c differ.cpp; do
        query '.[] | "static_assert(sizeof(\(.type)) == \(.size), \"\");"' \
            "$file" --target i386-linux-gnu >sizes.h
        expect "" "$(query '.[].unsupported // empty' "$file" --target i386-linux-gnu)"
        cat "$file" sizes.h >"both-$file"
        gcc -m32 -w -Wno-psabi -fsyntax-only -include assert.h "both-$file"
    done
    expect "[32,null]" "$(query '.[] | [.members[1].bit_offset, .unsupported]' differ.c \
        --type hidden_pack --target x86_64-linux-gnu)"
    echo 'struct a { char c; short s; }; struct b { char bytes[sizeof(struct a)]; };' >avr.h
    expect "3 3" "$(query "$sizes" avr.h --target avr)"
}

test_compile_commands() {
    mkdir -p project/{build,include,src}
    echo 'typedef long word;' >project/include/word.h
    printf '#include <word.h>\nstruct s { word w[COUNT]; enum { A } e; };\n' |
        tee project/src/a.c >project/src/a.h
    jq -n --arg directory "$PWD/project/build" '[{$directory, file: "../src/a.c", command:
        "arm-none-eabi-gcc -mcpu=cortex-m4 -I../include -DCOUNT=3 -Wall -Werror -fconserve-stack
        -MD -MF a.d -c ../src/a.c -o a.o" | gsub("\n"; "")}]' >project/build/compile_commands.json
    local before
    before=$(find . | sort)
    expect '["arm-none-eabi",16]' "$(query '.[] | [.target, .size]' project/src/a.c -p project/build)"
    expect "16" "$(query "$sizes" project/src/a.h -p project/build/compile_commands.json)"
    expect "32" "$(query "$sizes" project/src/a.c -p project/build --target x86_64-linux-gnu)"
    expect "8" "$(query "$sizes" project/src/a.c -p project/build -- -UCOUNT -DCOUNT=1)"
    expect "$before" "$(find . | sort)"
    echo '[{' >project/build/compile_commands.json
    refuses "no compile command can be read" project/src/a.c -p project/build
}

test_files_as_people_save_them() {
    local text=$'struct s {\n    char c; // 标志\n    double d; /* 数值 */\n    int i;\n};'
    local result='.[0] | [.size, .line, .best.declaration]' clean
    echo "$text" >saved.h
    clean=$(query "$result" saved.h --reorder)
    printf '\xef\xbb\xbf%s' "${text//$'\n'/$'\r\n'}" >saved.h
    expect "$clean" "$(query "$result" saved.h --reorder)"
    iconv -t UTF-16 <<<"$text" >saved.h
    expect "$clean" "$(query "$result" saved.h --reorder)"
    expect "$clean" "$(query "$result" /dev/stdin --reorder <<<"$text")"

    iconv -t GBK <<<"$text" >saved.h
    expect "24" "$(query "$sizes" saved.h --reorder)"
    "$layout" --reorder saved.h | iconv -f GBK | grep -qF 'char c; // 标志'
}

test_a_character_that_ends_in_a_backslash() {
    iconv -t SHIFT_JIS <<<$'struct s {\n    char c; // 性能\n    double d;\n};' >hidden.h
    refuses "hidden.h:2:" hidden.h
    echo '#include "hidden.h"' >includes.c
    expect "16 16" "$(query "$sizes" hidden.h -- -finput-charset=SHIFT_JIS) $(
        query "$sizes" includes.c --all -- -finput-charset=SHIFT_JIS)"
}

check_all
