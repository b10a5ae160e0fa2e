#!/bin/bash
# Runs Lua under a memory cap, through examples/lua_cap.c.
set -uo pipefail
# shellcheck source=../support/tap.sh
source "${srcdir:-.}/tests/support/tap.sh"

# capped KIB SCRIPT
capped() {
    echo "$2" >"$scratch/script.lua"
    examples/lua_cap "$1" "$scratch/script.lua" 2>&1
}

garbage_never_meets_the_cap() {
    local output
    output=$(capped 256 'for i = 1, 300000 do local t = {i, tostring(i), {}} end')
    [[ $output =~ ^[0-9]{2}' KiB live, '([0-9]+)' KiB held'$ ]]
    ((BASH_REMATCH[1] <= 256))
}

a_script_survives_the_cap() {
    local output
    output=$(capped 1024 'local kept, count = nil, 0
        print(pcall(function() while true do kept = {kept, ("x"):rep(200)}; count = count + 1 end end))
        kept = nil; collectgarbage()
        print(count > 2500, #("y"):rep(100000))')
    [[ $output == $'false\tnot enough memory\ntrue\t100000\n'* ]]
}

too_small_a_cap_is_an_error() {
    local kib
    for kib in 1 8 16; do
        same "$(capped "$kib" 'print(1)' || echo failed)" $'lua_cap: not enough memory\nfailed'
    done
}

check "garbage never meets the cap" garbage_never_meets_the_cap
check "a script survives the cap" a_script_survives_the_cap
check "too small a cap is an error" too_small_a_cap_is_an_error

finish
