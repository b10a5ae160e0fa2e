#!/bin/bash
# snug profile's stacks: unwinding, and turning addresses into names.
# shellcheck disable=SC2016
source "$(dirname "$0")/common.sh"

host=$scratch/host
$CC "${flags[@]}" -pthread "$sources/host.c" -o "$host"

# build_plugin COMPILER NAME
build_plugin() {
    $1 "${flags[@]}" -shared -fPIC -DNAME="$2" "$sources/plugin.cpp" -o "$scratch/$2.so"
}

# The second plug-in is loaded where the first was, and both are gone at exit.
names_plugins() {
    build_plugin "$1" Cart
    build_plugin "$1" Tray
    cd "$scratch"
    profile "$host" ./Cart.so "$scratch/Tray.so"
    for name in Cart Tray; do
        leaked "shop::$name::fill" 2
        holds 'any(.sites[]; (.stack[0] | test("allocat")) and .stack[-5:] ==
            ["shop::'$name'::fill", "shop::order<shop::'$name'>", "plugin_run", "run_plugin", "main"])'
    done
    "$snug" profile "$host" ./Cart.so | grep -F '16  shop::Cart::fill (plugin.cpp:'
}

never_deadlocks() {
    SNUG_PROFILE=1 LD_PRELOAD=$library "$host" --stress "$scratch/Cart.so"
    "$snug" profile --sample 1 -o /dev/null "$host" --stress "$scratch/Cart.so"
}

# About half of the signals come while a lock is held.
exits_from_a_signal_handler() {
    for _ in {1..8}; do
        timeout 200 env SNUG_PROFILE=1k LD_PRELOAD="$library" "$host" --exit
        timeout 200 env SNUG_REPORT=stderr LD_PRELOAD="$library" "$host" --exit 2>&1 | grep '^snug report'
    done
}

unwinds_a_distributions_program() {
    profile perl -e '$text = "x" x (8 << 20 | @ARGV)'
    holds '.sites[0].stack | index("Perl_sv_grow") < index("perl_run") and .[-1] == "main"'
}

# addr2line must find the function from the address that is shown.
gives_addresses_when_stripped() {
    strip -o "$scratch/stripped" "$planted"
    profile "$scratch/stripped" leak
    local frame
    frame=$(jq -r '.sites[0].stack[0]' "$scratch/out")
    same "${frame%+*}" stripped
    same "$(addr2line -f -e "$planted" "${frame#*+}" | head -n 1)" leak
}

follows_a_debug_link() {
    objcopy --only-keep-debug "$planted" "$scratch/linked.debug"
    objcopy --strip-all --add-gnu-debuglink="$scratch/linked.debug" "$planted" "$scratch/linked"
    profile "$scratch/linked" leak
    holds '.sites[0] | .stack == ["leak", "main"] and .frames[0].line > 0'
}

# names_with FLAG...
names_with() {
    $CC "${flags[@]}" "$sources/planted.c" -o "$scratch/variant" "$@"
    profile "$scratch/variant" leak serve
    holds '.sites[0].stack == ["take", "forget_session", "serve", "main"]'
    leaked leak 2
}

# With the library inside a program that has no unwinder, there is still the caller.
names_the_caller_without_an_unwinder() {
    $CC "${flags[@]}" "$sources/planted.c" .libs/libsnug-malloc.a -o "$scratch/variant"
    same "$(readelf -d "$scratch/variant" | grep -c libgcc || true)" 0
    SNUG_PROFILE=on awaiting "$scratch/variant" leak await
    profile --pid "$inner"
    holds '.sites[0].stack == ["leak"]'
}

reads_a_32_bit_program() {
    MAKEFLAGS='' make -s snug.c
    $CC_32 -std=gnu23 -DSNUG_MALLOC -c snug.c -o "$scratch/snug32.o"
    $CC_32 -std=gnu23 "${flags[@]}" -static-libgcc -Wl,-u,_Unwind_Backtrace \
        "$sources/planted.c" "$scratch/snug32.o" -o "$scratch/planted32"
    profile --sample 1 "$scratch/planted32" nodes
    holds '.sites[0] | .stack == ["make_node", "cycle_nodes", "main"] and .peak_alignment_waste == 320000'
}

# The next two take the linker's flag for a build ID.
distrusts_a_replaced_file() {
    $CC "${flags[@]}" "$1" "$sources/planted.c" -o "$scratch/replaced"
    profile sh -c '"$0" leak; cp "$1" "$0"' "$scratch/replaced" "$host" 2>"$scratch/err"
    grep -F "no names from $scratch/replaced: it has been replaced" "$scratch/err"
    holds '.sites[0].stack[0] | startswith("replaced+0x")'
    profile sh -c '"$0" "$1"; rm "$0"' "$scratch/replaced" "$scratch/Cart.so" 2>"$scratch/err"
    grep -F "no names from $scratch/replaced: No such file" "$scratch/err"
}

names_a_running_program_that_was_replaced() {
    $CC "${flags[@]}" "$1" "$sources/planted.c" -o "$scratch/upgraded"
    SNUG_PROFILE=on LD_PRELOAD=$library awaiting "$scratch/upgraded" leak await
    cp --remove-destination "$host" "$scratch/upgraded"
    profile --pid "$inner"
    leaked leak 2
}

keeps_names_as_text() {
    local name=$'<script>"&\e[2J\xff' program=$scratch/$'<b>\e[1m\n\xff'
    objcopy --strip-debug --redefine-sym "leak=$name" "$planted" "$program"
    profile "$program" leak
    holds '.sites[0].stack[0] == "<script>\"&\u001b[2J\ufffd"'
    "$snug" profile "$program" leak >"$scratch/text"
    grep -F '<script>"&?[2J' "$scratch/text"
    same "$(grep -c $'\e' "$scratch/text" || true)" 0
    "$snug" profile --svg "$program" leak >"$scratch/svg"
    same "$(xmllint --xpath 'count(//*[local-name() = "script" or local-name() = "b"])' "$scratch/svg")" 0
    xmllint --xpath 'string(/)' "$scratch/svg" | grep -F '<script>"&?[2J'
}

check "C++ in plug-ins that come and go" names_plugins "$CXX"
if type -P clang++ >/dev/null; then
    check "the same from clang" names_plugins clang++
fi
check "no deadlock with the dynamic linker or fork" never_deadlocks
check "no deadlock if a signal handler exits" exits_from_a_signal_handler
check "a distribution's program" unwinds_a_distributions_program
check "a stripped program gives addresses" gives_addresses_when_stripped
check "separate debug information is found" follows_a_debug_link
check "a program at a fixed address" names_with -fno-pie -no-pie
if [[ -f .libs/libsnug-malloc.a ]]; then
    check "a static program" names_with -static .libs/libsnug-malloc.a
    check "the static library needs no unwinder" names_the_caller_without_an_unwinder
fi
if CC=$CC_32 build_program other <<<'int main(void) { return 0; }' 2>/dev/null; then
    check "a 32-bit program" reads_a_32_bit_program
fi
for id in -Wl,--build-id{,=none}; do
    check "a file that was replaced or removed gives addresses ($id)" distrusts_a_replaced_file "$id"
    check "a running program that was replaced keeps its names ($id)" \
        names_a_running_program_that_was_replaced "$id"
done
check "names stay text" keeps_names_as_text
finish
