# Shared by the layout scripts, which run from the top of the build directory.
# shellcheck shell=bash disable=SC2034
set -uo pipefail

layout=$PWD/cli/layout/snug-layout
oracle=$PWD/tests/layout/oracle
inputs=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

failures=0

# check NAME COMMAND...: one test, which stops at the first command that fails.
check() {
    local name=$1 status
    shift
    (
        set -e
        "$@"
    )
    status=$?
    if ((status == 0)); then echo "ok $name"; else echo "not ok $name" && ((++failures)); fi
}

# Runs each function whose name starts with test_.
check_all() {
    local name
    for name in $(compgen -A function test_); do check "${name#test_}" "$name"; done
    ((failures == 0))
}

# expect EXPECTED ACTUAL
expect() {
    diff -u <(printf '%s\n' "$1") <(printf '%s\n' "$2")
}

# query FILTER ARGUMENT...: runs the command for JSON, and jq on that.
query() {
    local filter=$1
    shift
    "$layout" --json "$@" | jq -cr "$filter"
}

# The jq filter for a row of worked-examples.tsv.
rows='.[] | [.target, .type, .size, .align, (.members | map(.bit_offset / 8) | join(","))] | @tsv'

# refuses TEXT ARGUMENT...: exits with 2, says TEXT on stderr and prints no result.
refuses() {
    local text=$1 status=0
    shift
    "$layout" "$@" >stdout 2>stderr || status=$?
    expect "2" "$status$(cat stdout)"
    grep -qF -- "$text" stderr || expect "$text" "$(cat stderr)"
}

cp "$inputs"/samples/* .
echo 'struct between { char c; double d; int i; };' >between.h
