#!/bin/bash
# --reorder and --check.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

declarations='.. | .best?.declaration // empty'

test_declarations_keep_comments_and_conditions() {
    query "$declarations" comments.h --reorder "${on_x86_64[@]}" | diff -u reordered.txt -
    cmp comments.h "$inputs/samples/comments.h"
}

test_access_is_kept() {
    expect 'class Account {
  public:
    Account() {}
    double balance() const { return cents / 100.0; }
    double cents = 0;
    int id;
  private:
    bool open = false; // private by default
};' "$(query "$declarations" classes.hpp --type Account --reorder "${on_x86_64[@]}")"
}

test_split_declarators() {
    echo 'struct s { unsigned : 3, (*call)(int, int), a : 1 ; char (*rows)[2], b, *p[2], c; };' >split.h
    query "$declarations" split.h --reorder "${on_x86_64[@]}" >after.h
    local members='.[0] | [.best.size // .size, (.members | map(.declaration) | sort)]'
    expect "$(query "$members" split.h --reorder "${on_x86_64[@]}")" \
        "$(query "$members" after.h "${on_x86_64[@]}")"
}

test_what_cannot_be_rewritten_is_named() {
    expect "'b' shares a declaration that cannot be split
the preprocessor writes its braces or its members
'slots' would come before 'SLOTS', which it uses
'tag' would cross a directive that may change it" \
        "$(query '.[].best | .declaration // .obstacle' obstacles.h --reorder "${on_x86_64[@]}")"
    "$layout" obstacles.h --type whole_macro --reorder "${on_x86_64[@]}" >text
    expect $'    double b\n    char a\n    char c' "$(tail -n 3 text)"
}

# Each new declaration replaces the old one under another name, where the same #pragma holds.
test_gcc_gives_random_records_the_promised_size() {
    "$oracle" x86_64-linux-gnu usual 1 300 header >records.h
    query '.[] | select(.best.declaration) | "\(.line)\t\(.best.declaration
        | sub(" r"; " new") | gsub("\n"; " ")) _Static_assert(sizeof(\(.type
        | sub(" r"; " new"))) == \(.best.size), \"\");"' records.h --reorder "${on_x86_64[@]}" >new
    (($(wc -l <new) > 50))
    awk -F'\t' 'NR == FNR { added[$1] = $2; next } { print $0, added[FNR] }' new records.h >both.c
    gcc -m64 -w -Wno-packed-bitfield-compat -fsyntax-only both.c
}

test_check() {
    local status=0
    "$layout" --check between.h --target x86_64-linux-gnu,avr >text || status=$?
    expect "1 between.h:1: struct between on x86_64-linux-gnu could shrink from 24 to 16 bytes: the\
 proven minimum, by moving 1 member; its heap block falls from 32 to 16" "$status $(cat text)"
    "$layout" --check between.h --target avr >text
    expect "" "$(cat text)"

    status=0
    "$layout" --check --json comments.h --type outer "${on_x86_64[@]}" >json || status=$?
    expect "1 16" "$status $(jq '.[0].members[1].inner.best.size' json)"
}

test_check_fails_on_what_it_cannot_check() {
    echo 'struct s { virtual void f(); char c; long l; char d; }; struct t { int i; };' >virtual.hpp
    local status=0
    alone --check virtual.hpp "${on_x86_64[@]}" >text 2>stderr || status=$?
    expect "1 virtual.hpp:1: struct s: not checked on x86_64-linux-gnu: snug does not model a vtable" \
        "$status $(cat text stderr)"
    sed -i 's|$| // snug-layout: ignore|' virtual.hpp
    alone --check virtual.hpp "${on_x86_64[@]}"
}

test_excuses() {
    cat >excused.h <<'END'
static const char pattern[] = "/*";
/* A wire format; snug-layout: ignore
 * (see the protocol) */
typedef struct
{
    char a; long b; char c;
    struct { char a; long b; char c; } inner;
} above;
static const char other[] = "\"/*";
struct beside { char a; long b; char c; }; // snug-layout: ignore
struct next { char a; int b; char c; };
END
    local status=0
    "$layout" --check excused.h "${on_x86_64[@]}" >text || status=$?
    expect "1 struct next" "$status $(cut -d' ' -f2,3 text)"
    "$layout" --check excused.h --min-saving 5 "${on_x86_64[@]}"
    expect "true true null" "$(tr '\n' '\r' <excused.h | query 'map("\(.ignored)") | join(" ")' /dev/stdin)"
    "$layout" --check excused.h --exclude 'exc*.h' "${on_x86_64[@]}"
    status=0
    "$layout" --check excused.h --min-saving 4 "${on_x86_64[@]}" >text || status=$?
    expect 1 "$status"
}

test_a_declaration_is_compiled_before_it_is_shown() {
    cat >pinned.h <<'END'
#pragma once
struct pinned { char a; long b; char c; };
_Static_assert(__builtin_offsetof(struct pinned, b) == 8 && sizeof(struct pinned) == 24, "ABI");
struct unpinned {
    char a;
#if 1
    long b;
#endif
    char c;
};
struct holder { char a; struct unpinned b; char c; };
END
    printf '#include <stdio.h>\n#include "pinned.h"\n#include "pinned.h"\n' >user.c
    local verdicts='map([.best.size, (.best.obstacle // "" | test("does not compile.*ABI")),
        .best.declaration != null])' file run
    for file in pinned.h user.c; do
        for run in "$layout --cc gcc" "$layout --cc clang" alone; do
            expect '[[16,true,false],[16,false,true],[32,false,true]]' \
                "$($run --json --reorder "$file" --type pinned --type unpinned --type holder \
                    "${on_x86_64[@]}" | jq -c "$verdicts")"
        done
    done
}

test_a_last_array_of_one_stays_if_it_can() {
    local last='.[].best | [.size, .order[-1], .moves_last_array]'
    echo 'struct s { char c; long l; int i; long data[1]; };' >free.h
    expect '[24,"data",null]' "$(query "$last" free.h --reorder "${on_x86_64[@]}")"

    echo 'struct s { _Alignas(8) char a[6]; long b; short data[1]; };' >forced.h
    expect '[16,"b",true]' "$(query "$last" forced.h --reorder --keep-first 1 "${on_x86_64[@]}")"
    "$layout" forced.h --reorder --keep-first 1 "${on_x86_64[@]}" | grep -qF "If 'data' is used as a"
    "$layout" forced.h --check --keep-first 1 --keep-last 1 "${on_x86_64[@]}"
}

test_keep_first_and_effort() {
    expect '["c","i","d"]' "$(query '.[].best.order' between.h --reorder --keep-first 1 "${on_x86_64[@]}")"
    echo 'struct s { int a : 20, b : 20, c : 12, d : 12; };' >bits.h
    expect '[12,false]' "$(query '.[].best | [.size, .proven]' bits.h --reorder --effort 1)"
    expect '[8,true]' "$(query '.[].best | [.size, .proven]' bits.h --reorder)"
}

check_all
