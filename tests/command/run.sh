#!/bin/bash
# snug run, and the snug command's own arguments. $1 and the like in quotes are for inner shells.
# shellcheck disable=SC2016
source "$(dirname "$0")/common.sh"

gives_blocks_of() {
    same "$("$snug" run "${@:2}" "$subject" usable)" "$1"
}

passes_everything_on() {
    local words=('a b' '$(false)' '*' '' --align "'" $'\n;')
    same "$("$snug" run "$@" printf '<%s>' "${words[@]}")" "$(printf '<%s>' "${words[@]}")"
    same "$(echo input | "$snug" run "$@" cat)" input
    same "$(status_of "$snug" run "$@" sh -c 'echo words >&2; exit 42')" 42
    same "$(head -n 1 "$scratch/err")" words
    same "$("$snug" run "$@" ls /proc/self/fd)" "$(ls /proc/self/fd)"
    same "$("$snug" run "$@" grep '^Sig[BI]' /proc/self/status)" "$(grep '^Sig[BI]' /proc/self/status)"
}

# perl tells death by a signal from an exit status of 128 plus its number.
dies_of_the_same_signal() {
    same "$(perl -e 'system @ARGV; print $?' "$snug" run "$@" "$subject" die)" 15
}

# awaiting OPTION...: starts a subject that waits for a signal, and sets $outer and $inner.
awaiting() {
    exec 3< <(exec "$snug" run "$@" "$subject" allocate await 2>"$scratch/err")
    outer=$!
    read -r inner <&3
}

passes_signals_on() {
    local signal status
    for signal in HUP TERM USR1; do
        awaiting "$@"
        kill -s "$signal" "$outer"
        wait "$outer" && status=0 || status=$?
        same "$status" "$(kill -l "$signal")"
    done
}

takes_the_child_down_with_it() {
    awaiting --report
    kill -KILL "$outer"
    timeout 60 cat <&3 || { kill -KILL "$inner" && false; }
}

reports() {
    status_of "$snug" run --report -- "${@:2}"
    same "$(grep -c 'snug report' "$scratch/err")" 1
    same "$(subject_blocks "$scratch/err")" "$1"
}

keeps_reports_out_of_captured_output() {
    reports 1000 sh -c 'echo "<$("$0" allocate 2>&1)>"' "$subject"
    same "$(cat "$scratch/out")" "<>"
}

works_with_closed_streams() {
    "$snug" run --report sh -c '"$0" allocate; test ! -e /proc/$$/fd/0' "$subject" <&- >&- 2>"$scratch/err"
    same "$(subject_blocks "$scratch/err")" 1000
    "$snug" compare --runs 1 --align 16 cat <&- | grep '^snug/16 .* MiB'
}

keeps_other_preloads() {
    [[ $(LD_PRELOAD=libm.so.6 "$snug" run printenv LD_PRELOAD) == "$(realpath "$library"):"*:libm.so.6 ]]
}

# warns_of WORDS FLAG: of a program built with FLAG, and of a script that names it as interpreter.
warns_of() {
    build_program odd "$2" <<<'int main(void) { return 7; }'
    printf '#! %s\n' "$scratch/odd" >"$scratch/script"
    chmod +x "$scratch/script"
    refuses 7 "$scratch/odd is $1" "$snug" run "$scratch/odd"
    same "$(wc -l <"$scratch/err")" 1
    refuses 7 "$scratch/odd is $1" env PATH="$scratch" "$snug" run script
    refuses 2 "$scratch/odd is $1" "$snug" compare "$scratch/odd"
}

runs_a_bare_script() {
    echo 'printf "<%s>" "$@"; "$1" usable' >"$scratch/bare"
    refuses 126 "Permission denied" "$snug" run "$scratch/bare"
    chmod +x "$scratch/bare"
    same "$(PATH=$scratch "$snug" run "$@" bare "$subject" 'a b' '$(false)')" "<$subject><a b><\$(false)>16"
    "$snug" compare --runs 1 "$scratch/bare" "$subject"
    chmod -x "$scratch/bare"
}

warns_of_its_own_malloc() {
    build_with_own_malloc
    refuses 0 "$scratch/own has its own malloc" "$snug" run "$@" "$scratch/own"
    refuses 0 "$scratch/own has its own malloc" "$snug" run "$@" env "$scratch/own"
    same "$("$snug" run "$@" sh -c 'echo "<$("$0" 2>&1)>"' "$scratch/own")" "<>"
    build_program stub -fno-pie -no-pie <<<"$main_with_malloc"
    same "$("$snug" run "$@" "$scratch/stub" 2>&1 | grep -c 'own malloc')" 0
}

documents_its_options() {
    "$snug" --version | grep -x 'snug [0-9.]*'
    documents_options_of run compare overhead
}

reports_in_json() {
    "$snug" run --json -o "$scratch/out" "$subject" allocate fork
    holds '[.program, .processes, .peak_bytes, .peak_alignment_waste, .peak_rounding_waste] ==
        ["subject", 2, 256000, 144000, 12000] and .alignments[-1].blocks == 2000'
    "$snug" run --report --json true 2>"$scratch/out"
    holds '.processes == 0'
}

check "the program runs on snug" gives_blocks_of 16
check "--align raises the alignment" gives_blocks_of 4096 --align 4KiB --
for option in -- --report; do
    check "arguments, streams and status pass through ($option)" passes_everything_on "$option"
    check "signals reach the program ($option)" passes_signals_on "$option"
    check "death by a signal passes back ($option)" dies_of_the_same_signal "$option"
    check "a script with no #! line runs ($option)" runs_a_bare_script "$option"
    check "a program with its own malloc is named ($option)" warns_of_its_own_malloc "$option"
done
check "killing snug kills the program" takes_the_child_down_with_it
check "one report covers forks and children" reports 4000 \
    sh -c '"$0" allocate fork; "$0" allocate & "$0" allocate; wait' "$subject"
check "a program that closes stderr gets a report" reports 1000 "$subject" close-stderr allocate
check "a program that is killed gets a report" reports 1000 "$subject" allocate die
check "a report can be JSON, in a file" reports_in_json
check "a child's captured output holds no report" keeps_reports_out_of_captured_output
check "closed standard streams stay closed and do no harm" works_with_closed_streams
check "other preloads stay" keeps_other_preloads
check "a static program is named" warns_of "statically linked" -static
check "a static position-independent program is named" warns_of "statically linked" -static-pie
if CC=$CC_32 build_program other <<<'int main(void) { return 0; }' 2>/dev/null; then
    CC=$CC_32 check "a 32-bit program is named" warns_of "a 32-bit program"
fi
check "a missing program is status 127" refuses 127 "'no such program'" "$snug" run 'no such program'
check "a missing command is refused" refuses 2 "missing the command" "$snug" run --report
check "a bad alignment is refused" refuses 2 "'48' is not a power of two" "$snug" run --align 48 true
check "an alignment past the limit is refused" refuses 2 "'4m'" "$snug" run --align 4m true
check "an unknown option is refused" refuses 2 "--bogus" "$snug" run --bogus true
check "an unknown subcommand is refused" refuses 2 "'walk'" "$snug" walk
check "no subcommand is refused" refuses 2 "Usage: snug" "$snug"
check "help and the manual agree" documents_its_options
finish
