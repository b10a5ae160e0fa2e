# Sourced by test scripts, which run from the top of the build tree.
# shellcheck shell=bash

scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
failures=0

# check NAME COMMAND...: one test case. COMMAND stops at its first failing step, and what it
# printed is shown only then.
check() {
    local name=$1 status
    shift
    (
        set -eo pipefail
        "$@"
    ) >"$scratch/check.log" 2>&1
    status=$?
    if ((status == 0)); then
        echo "ok $name"
    else
        echo "not ok $name (status $status)"
        tail -n 40 "$scratch/check.log" | sed 's/^/    /'
        failures=$((failures + 1))
    fi
}

# same ACTUAL EXPECTED
same() {
    [[ $1 == "$2" ]] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" && false; }
}

# check_with_redis NAME COMMAND...: Debian's Redis 8 calls jemalloc by name, and runs on no other malloc.
check_with_redis() {
    if [[ $(nm --dynamic "$(type -P redis-server)") == *dallocx* ]]; then
        echo "# left out, since this Redis runs only on jemalloc: $1"
    else
        check "$@"
    fi
}

# A script's last command.
finish() {
    ((failures == 0))
}
