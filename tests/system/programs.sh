#!/bin/bash
# Real programs give the same results on snug as on glibc's malloc.
# shellcheck source=../support/tap.sh
source "$(dirname "$0")/../support/tap.sh"
source_tree=$(realpath "$(dirname "$0")/../..")
inputs=$source_tree/bench/programs
snug=$PWD/.libs/libsnug-malloc.so
export PATH=/usr/bin:/bin PYTHONMALLOC=malloc PYTHONHASHSEED=0

# agrees COMMAND...: stderr counts too, which is where a failure to preload would show.
# Preloading libc displaces the jemalloc that Debian links into redis.
agrees() {
    LD_PRELOAD=libc.so.6 "$@" >"$scratch/glibc" 2>&1
    LD_PRELOAD=$snug "$@" >"$scratch/snug" 2>&1
    [[ -s $scratch/snug ]]
    cmp "$scratch/glibc" "$scratch/snug"
}

preloading_replaces_malloc() {
    same "$(LD_PRELOAD=$snug python3 -c '
import ctypes
size = ctypes.CDLL(None).snug_size
size.argtypes = [ctypes.c_void_p]
print(size(id(object())))')" 16
}

pack_a_history() (
    export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.org}
    export GIT_{AUTHOR,COMMITTER}_DATE='2000-01-01T00:00:00Z'
    cd "$(mktemp -d -p "$scratch")" || exit
    git init -q -b main
    for part in include lib tests; do
        cp -R "$source_tree/$part" .
        git add -A && git commit -qm "$part"
        find "$part" -name '*.[ch]' -exec sed -i s/size/length/ {} +
        git commit -qam "Reword $part"
    done
    git -c pack.threads=2 repack -qadf && git fsck && git log -p --word-diff
)

# The load's keys are random, but its ranges are so small that it sets them all.
load_redis() (
    directory=$(mktemp -d -p "$scratch")
    timeout 300 redis-server --port 0 --unixsocket "$directory/socket" --dir "$directory" \
        --save '' --enable-debug-command local >/dev/null &
    server=$!
    trap 'kill "$server"' EXIT
    unset LD_PRELOAD
    ask() { redis-cli -e -s "$directory/socket" "$@"; }
    until ask ping &>/dev/null; do kill -0 "$server" && sleep 0.05 || exit; done

    ask debug populate 50000 filler 300
    ask bgsave
    redis-benchmark -s "$directory/socket" -q -n 40000 -P 100 -r 500 -d 200 \
        -t set,lpush,sadd,hset >/dev/null
    while ask info persistence | grep -q rdb_bgsave_in_progress:1; do sleep 0.05; done
    ask info persistence | grep rdb_last_bgsave_status:ok
    ask debug reload
    ask dbsize
    ask eval 'return {redis.call("llen", "mylist"), redis.call("hlen", "myhash")}' 0
    ask debug digest-value myset filler:1 filler:49999
    ask flushall async
)

under_a_memory_limit() (
    ulimit -v 262144
    python3 -c '
for size in (100, 5000, 3_000_000):
    blocks = []
    try:
        while True:
            blocks.append([bytes(size) for _ in range(1 + 100_000 // size)])
    except MemoryError:
        held = len(blocks) * len(blocks[0]) * size
        del blocks
    print(size, held > 100 << 20)'
)

check "preloading replaces malloc" preloading_replaces_malloc
check python3 agrees python3 "$inputs/records.py"
check "python3 under ulimit -v" agrees under_a_memory_limit
check sqlite3 agrees sqlite3 :memory: ".read '$inputs/orders.sql'"
check perl agrees env PERL_HASH_SEED=0 perl "$inputs/words.pl"
check g++ agrees g++ -O2 -S -o - "$inputs/containers.cpp"
check git agrees pack_a_history
check_with_redis redis agrees load_redis
finish
