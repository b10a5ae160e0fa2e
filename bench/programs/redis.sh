#!/bin/sh
# Starts redis-server on a private socket and loads it. Only the server runs on the allocator under
# test; its clients stay on their own.
set -eu

directory=$(mktemp -d)
socket=$directory/socket
/usr/bin/redis-server --port 0 --unixsocket "$socket" --dir "$directory" --save '' >/dev/null &
server=$!
unset LD_PRELOAD
trap 'kill "$server" 2>/dev/null || :; rm -rf "$directory"' EXIT
trap 'exit 1' HUP INT TERM

until [ -S "$socket" ]; do
    kill -0 "$server"
    sleep 0.002
done

load() {
    /usr/bin/redis-benchmark -s "$socket" -q -c 4 -P 200 -r 100000 "$@" >/dev/null
}
load -n 100000 -d 100 -t set,lpush,hset
load -n 60000 -d 400 -t set,lpop
/usr/bin/redis-cli -s "$socket" llen mylist
/usr/bin/redis-cli -s "$socket" flushall
/usr/bin/redis-cli -s "$socket" shutdown nosave
wait "$server"
