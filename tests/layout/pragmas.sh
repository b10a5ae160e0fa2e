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
struct sized { char bytes[sizeof(struct plain)]; };
struct asked { char c __attribute__((aligned(__alignof__(struct included)))); };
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
#pragma pack(push, 1)
#pragma pack(pop, 2)
struct popped_with_value { BODY };
#pragma pack(push, 2, label)
struct labelled { BODY };
PRAGMA(pack(N))
struct built { BODY };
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
    assertions "${flags[1]}" <json | cat "$file" - | "$@" "${flags[@]}" -w -fsyntax-only -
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
END
    agrees rests.hpp c++ x86_64-linux-gnu g++ -m64
}

check_all
