# Shared by the layout scripts, which run from the top of the build directory.
# shellcheck shell=bash disable=SC2034
set -uo pipefail

layout=$PWD/cli/layout/snug-layout
oracle=$PWD/tests/layout/oracle
inputs=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=../support/tap.sh
source "$inputs/../support/tap.sh"
mkdir "$scratch/files"
cd "$scratch/files" || exit

# Runs each function whose name starts with test_.
check_all() {
    local name
    for name in $(compgen -A function test_); do check "${name#test_}" "$name"; done
    finish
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

# alone ARGUMENT...: the command as it runs where no compiler is installed.
alone() {
    PATH=/nowhere "$layout" "$@"
}

# record DIRECTORY COMMAND...: writes a compile_commands.json. Each command ends with its file.
record() {
    local directory=$1
    shift
    jq -n --arg directory "$(realpath "$directory")" '$ARGS.positional
        | map({$directory, command: ., file: (split(" ") | last)})' --args "$@" \
        >"$directory/compile_commands.json"
}

# assertions LANGUAGE: turns the command's JSON into code that compiles only if it is all true.
assertions() {
    echo '#define SAME(a, b) extern char same[(a) == (b) ? 1 : -1];'
    jq -er '.[] | select(.type | contains("(") | not) | .type as $type
        | "SAME(sizeof(\($type)), \(.size))",
        "SAME(\(if .align > 16 or $cxx then "__alignof__" else "_Alignof" end)(\($type)), \(.align))",
        (.members[] | select(.name != "" and (.bit_field | not))
            | "SAME(__builtin_offsetof(\($type), \(.name)), \(.bit_offset / 8))")' \
        --argjson cxx "$([[ $1 == c++ ]] && echo true || echo false)"
}

sizes='map(.size) | join(" ")'
on_x86_64=(--target x86_64-linux-gnu)

cp "$inputs"/samples/* .
echo 'struct between { char c; double d; int i; };' >between.h
