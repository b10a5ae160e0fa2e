#!/bin/bash
# Runs each program in examples/ and checks what it prints.
set -uo pipefail
# shellcheck source=../support/tap.sh
source "${srcdir:-.}/tests/support/tap.sh"

read -ra wrapper <<<"${TEST_WRAPPER-}"

# prints PATTERN EXAMPLE [ARGUMENT...]
prints() {
    local output
    output=$(./libtool --mode=execute "${wrapper[@]}" "examples/$2" "${@:3}")
    echo "$output"
    [[ $output =~ ^$1$ ]]
}

check simd prints 'mixed 1000 samples; the last is 1499' simd
check firmware prints '' firmware

requests=$'GET /search q=snug page=2\r\n\nPOST /login'
check requests prints 'GET /search \{ q=snug page=2 \}
bad request
POST /login \{ \}' requests <<<"$requests"

seq 100000 >"$scratch/numbers"
check growing_buffer prints 'read 588895 bytes; grew [0-9]{1,2} times' growing_buffer <"$scratch/numbers"
check direct_io prints '588895 bytes, 100000 lines' direct_io "$scratch/numbers"

finish
