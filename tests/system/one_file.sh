#!/bin/bash
# snug.c, the library in one file, and the program that generates it.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
checkout=$(realpath "$(dirname "$0")/../..")
consumer=$checkout/tests/system/consumer
read -ra cc <<<"$CC -std=gnu23"
unset MAKEFLAGS MAKELEVEL
export LC_ALL=C

globals_of() {
    nm --defined-only --extern-only --just-symbols "$1" | sort
}

# Away from every header.
builds_alone() {
    make -s snug.c
    cp snug.c "$scratch"
    cd "$scratch"
    "${cc[@]}" -Wall -Wextra -Werror -std=c23 -O2 -c snug.c
    "${cc[@]}" -Wall -Wextra -Werror -DSNUG_MALLOC -c snug.c -o snug-malloc.o
}

# The state that -DSNUG_INLINE reads is global, but hidden.
exports_only_public_names() {
    "${cc[@]}" -shared -fPIC "$scratch/snug.c" -o "$scratch/snug.so"
    sed -En 's/^ +(snug_[a-z0-9_]+);/\1/p' packaging/libsnug.map | sort >"$scratch/public"
    diff "$scratch/public" <(nm --dynamic --defined-only --just-symbols "$scratch/snug.so" | sort)
    cat "$checkout/tests/system/overrides.txt" >>"$scratch/public"
    grep -ohE 'snug_private_\w+' -r "$checkout/include" >>"$scratch/public"
    same "$(globals_of "$scratch/snug-malloc.o" | grep -vxFf "$scratch/public" || true)" ''
}

serves_a_program() {
    "${cc[@]}" -O2 -DSNUG_INLINE -I"$checkout/include" "$consumer/direct.c" "$scratch/snug.o" \
        -o "$scratch/program"
    same "$("$scratch/program")" "done"
    "${cc[@]}" "$consumer/unmodified.c" "$scratch/snug-malloc.o" -o "$scratch/program"
    SNUG_REPORT=stderr "$scratch/program" 2>&1 | grep '^snug report'
}

# forks_beside_libc FLAG...
forks_beside_libc() {
    "${cc[@]}" -O2 -fno-builtin -I"$checkout/include" "$@" -z muldefs \
        "$consumer/../clients/fork_in_libc.c" "$scratch/snug-malloc.o" -o "$scratch/program"
    same "$(timeout 120 "$scratch/program")" "done"
}

# riscv32 has only the system calls with a 64-bit time. glibc's headers for riscv64 serve it too,
# but for a list of stubs. Its 64-bit atomics are calls to libatomic, of which clang would warn.
compiles_for_riscv32() {
    mkdir -p "$scratch/riscv32/gnu"
    touch "$scratch/riscv32/gnu/stubs-ilp32d.h"
    clang --target=riscv32-linux-gnu -nostdlibinc -isystem /usr/riscv64-linux-gnu/include \
        -isystem "$scratch/riscv32" -Wall -Wextra -Werror -Wno-atomic-alignment -DSNUG_MALLOC \
        -std=c23 -c "$scratch/snug.c" -o "$scratch/riscv32/snug.o"
}

# passes_tests PROGRAM: one of `make check`, built again on snug.c.
passes_tests() {
    local sources
    mapfile -t sources < <(make -s list LIST="${1//\//_}_SOURCES" | sed -n "s|.*\.c$|$checkout/&|p")
    "${cc[@]}" -O1 -D_GNU_SOURCE -pthread -fno-builtin \
        -I"$checkout"/{include,lib,tests,tests/support/bare} \
        "${sources[@]}" "$scratch/snug.o" tests/support/.libs/lib{support,bare}.a \
        -o "$scratch/program"
    "$scratch/program"
}

# amalgamate SOURCE...: from a tree in which each file has the same names for things of its own.
amalgamate() {
    local part
    mkdir -p "$scratch/tree/lib"
    cd "$scratch/tree"
    echo 'struct lock { int state; }; int one(void); int two(void);' >lib/shared.h
    for part in one two; do
        echo '#define LIMIT 1' >"lib/$part.h"
        printf '#include "%s.h"\n' "$part" >"lib/uses_$part.c"
        cat >"lib/$part.c" <<END
#include "shared.h"
#define STEP sizeof "$part$part state"
enum { FIRST = '${part:0:1}', SECOND };
typedef int count;
constexpr count NONE = 0;
struct state { count state; };
static struct state state = {.state = SECOND};
[[gnu::noinline]] static int get(struct lock *lock) { return lock->state + state.state + STEP; }
int $part(void) { return get(&(struct lock){NONE}); }
END
    done
    printf '%s\n' '#include "shared.h"' '#define MARK(number)' \
        'SNUG_API MARK(1) int main(void);' 'int main(void) { return two() - one(); }' >lib/main.c
    perl "$checkout/packaging/amalgamate.pl" . "$@" --malloc
}

keeps_recurring_names_apart() {
    local status=0
    amalgamate lib/{one,two,main}.c >"$scratch/joined.c"
    "${cc[@]}" -Werror -DSNUG_API= "$scratch/joined.c" -o "$scratch/program"
    "$scratch/program" || status=$?
    same "$status" 5 # 't' - 'o'
}

names_a_clash_between_headers() {
    same "$(amalgamate lib/uses_{one,two}.c 2>&1)" \
        'amalgamate.pl: LIMIT is defined in both lib/one.h and lib/two.h: rename one'
}

check "names that recur in several sources stay apart" keeps_recurring_names_apart
check "a name that two headers define is refused" names_a_clash_between_headers
check "snug.c builds with a bare compiler" builds_alone
check "it exports only public names" exports_only_public_names
check "it serves the snug_ functions, and malloc" serves_a_program
check "its fork waits for pthread_atfork and popen" forks_beside_libc
check "so it does in a static program" forks_beside_libc -static
check "it compiles for riscv32" compiles_for_riscv32
check "it passes the heap's tests" passes_tests tests/heap/api
check "it passes the arenas' and pools' tests" passes_tests tests/region/api
finish
