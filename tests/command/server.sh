#!/bin/bash
# snug compare --load, on servers that listen on private sockets.
# shellcheck disable=SC2016
source "$(dirname "$0")/common.sh"

export socket=$scratch/socket scratch subject
redis=(redis-server --port 0 --unixsocket "$socket" --dir "$scratch" --save '')

compare() {
    "$snug" compare --json --runs 1 --align 16 "$@" >"$scratch/out"
    holds 'all(.allocators[]; .failure == null)'
}

# The load takes 40 MiB itself, and makes the server take 20.
measures_the_server_alone() {
    compare --load 'redis-cli -s "$socket" setrange key 20000000 x && "$subject" fill && sleep 0.2' "${redis[@]}"
    holds 'all(.allocators[]; .seconds.median >= 0.2 and (.peak_bytes.median | . > 2e7 and . < 41e6))'
    [[ ! -e $socket ]]
}

leaves_the_load_unchanged() {
    env sh -c env | sort >"$scratch/expected"
    compare --load 'env >"$scratch/env"' sleep 1000
    diff <(grep -v ^_= "$scratch/expected") <(sort "$scratch/env" | grep -v ^_=)
}

# The wrapper does not exec, and dies at once of SIGTERM.
stops_and_counts_a_wrapped_server() {
    compare --load 'redis-cli -s "$socket" setrange key 20000000 x' sh -c 'sleep 0.2; "$@"; :' - "${redis[@]}"
    holds 'all(.allocators[]; .peak_bytes.median > 2e7)'
    [[ ! -e $socket ]]
}

waits_until_ready() {
    compare --ready 'redis-cli -s "$socket" ping' --load 'echo >>"$scratch/loads"; test -S "$socket"' \
        sh -c 'sleep 0.2; exec "$@"' - "${redis[@]}"
    same "$(wc -l <"$scratch/loads")" "$(jq '.allocators | length + 1' "$scratch/out")"
}

check_with_redis "measures the server alone" measures_the_server_alone
check "leaves the load's environment unchanged" leaves_the_load_unchanged
check_with_redis "stops and counts a server under a wrapper script" stops_and_counts_a_wrapped_server
check_with_redis "starts the load once the server is ready" waits_until_ready
check "names a server that ends" refuses 1 "but ended: exit status 3: no port" \
    "$snug" compare --load false sh -c 'echo no port >&2; exit 3'
check "names a server that crashes as it stops" refuses 1 "the server: Aborted" \
    "$snug" compare --load 'test -e "$scratch/armed"' bash -c \
    'ulimit -c 0; trap "kill -ABRT $$" TERM; : >"$scratch/armed"; sleep 1000 & wait'
check "names a load that fails" refuses 1 "the load: exit status 4" \
    "$snug" compare --ready true --load 'exit 4' sleep 1000
check "names a server that is never ready" refuses 1 "never became ready" \
    "$snug" compare --timeout 1 --ready false --load true sleep 1000
check "accepts the load's status on request" compare --ignore-status --ready true --load 'exit 4' sleep 1000
check "refuses --ready alone" refuses 2 "--ready needs --load" "$snug" compare --ready true true
check "refuses to guess readiness from an ignored status" refuses 2 "needs --ready" \
    "$snug" compare --ignore-status --load true true
finish
