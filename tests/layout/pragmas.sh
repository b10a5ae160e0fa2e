#!/bin/bash
# The uses of #pragma pack that GCC and clang read differently, against each target's compiler.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

cat >included.h <<'END'
#pragma pack(push, /* N */ \
             FROM_FLAG)
struct included { BODY };
#pragma pack(pop)
END
echo '#pragma pack(2)' >two.h

cat >macros.h <<'END'
#define BODY char c; long long l; char wide __attribute__((aligned(16)));
#define N 2
#define PRAGMA(text) _Pragma(#text)
#define PUSH(n) PRAGMA(pack(push, n))
#include "included.h"
#pragma pack(N)
struct plain { BODY };
#ifndef __AVR__ /* where clang evaluates these with every struct packed */
struct sized { char bytes[sizeof(struct plain)]; };
struct asked { char c __attribute__((aligned(__alignof__(struct included)))); };
#endif
#pragma pack(4)
#pragma pack(push, N)
struct pushed { BODY };
#pragma pack(pop)
_Pragma("pack(N)")
struct quoted { BODY };
#pragma pack(__SIZEOF_SHORT__)
struct predefined { BODY };
PUSH(N)
struct expanded_first { BODY };
#pragma pack(pop)
#pragma pack()
END

cat >braces.h <<'END'
#define BODY char c; long long l; char wide __attribute__((aligned(16)));
#define ONE _Pragma("pack(1)")
#define TIGHT ONE
#define LINK struct { char c; void *next; }
struct set { BODY
#pragma pack(1)
};
struct reset { BODY
#pragma pack()
};
struct eight { BODY
#pragma pack(8)
};
#pragma pack()
struct balanced {
#pragma pack(push, 1)
    struct nested { BODY } first;
    BODY
#pragma pack(pop)
};
struct by_macro { TIGHT BODY };
struct by_include { BODY
#include "two.h"
};
#pragma pack()
struct holder { char c; struct set set; struct reset reset; LINK link; };
END

# agrees FILE LANGUAGE TARGET COMPILER...
agrees() {
    local file=$1 flags=(-x "$2" -DFROM_FLAG=1) target=$3
    shift 3
    "$layout" --json "$file" --all --target "$target" -- "${flags[@]}" >json 2>stderr
    expect "" "$(jq -r '.. | .unsupported? // empty' json)"
    jq -er '.[] | .type as $type | "SAME(sizeof(\($type)), \(.size))",
        "SAME(__alignof__(\($type)), \(.align))",
        (.members[] | "SAME(__builtin_offsetof(\($type), \(.name)), \(.bit_offset / 8))")' json >same.h
    cat "$file" same.h |
        "$@" "${flags[@]}" '-DSAME(a, b)=extern char same[a == b ? 1 : -1];' -w -fsyntax-only -
}

for file in macros.h braces.h; do
    check "$file: gcc on x86_64" agrees "$file" c x86_64-linux-gnu gcc -m64
    check "$file: g++ on x86_64" agrees "$file" c++ x86_64-linux-gnu g++ -m64
    check "$file: gcc on i386" agrees "$file" c i386-linux-gnu gcc -m32
    check "$file: gcc on arm" agrees "$file" c arm-none-eabi arm-none-eabi-gcc
    check "$file: gcc on avr" agrees "$file" c avr avr-gcc
    for target in arm64-apple-macos x86_64-pc-windows-msvc; do
        check "$file: clang on $target" agrees "$file" c "$target" clang --target="$target"
    done
done

test_a_value_that_cannot_be_told_is_named() {
    cat >built.h <<'END'
#define N 2
#define PRAGMA(text) _Pragma(#text)
PRAGMA(pack(N))
struct s { char c; int i; };
END
    cat >written.h <<'END'
#define DECLARE(name) struct name { char c; _Pragma("pack(1)") int i; }
DECLARE(s);
struct holder { struct s s; };
END
    expect "a macro inside a #pragma pack that another macro builds
null
a #pragma pack that may be inside its braces
null
the type of one of its members
null" "$(query '.[].unsupported' built.h written.h --target x86_64-linux-gnu,arm64-apple-macos)"
}

test_what_rests_on_a_pragma_inside_braces() {
    cat >rests.hpp <<'END'
struct s { char c; _Pragma("pack(4)") long l; _Pragma("pack(2)") char d; };
#pragma pack()
enum { SIZE = sizeof(s) };
typedef char bytes[SIZE];
struct bound { char c[sizeof(s)]; };
struct aliased { bytes b; };
struct derived : s {};
struct holder { derived d; };
struct pointer { s *p; char c[2 + 2]; };
END
    expect '[null,"the size of a type with a #pragma pack inside its braces",'\
'"the type of one of its members","base classes","the type of one of its members",null]' \
        "$(query 'map(.unsupported)' rests.hpp --target x86_64-linux-gnu)"
    expect '[12,10,"a pragma inside its braces may set the packing of every member"]' \
        "$(query '.[0] | [.size, .best.size, .best.obstacle]' rests.hpp --reorder --target x86_64-linux-gnu)"
}

check_all
