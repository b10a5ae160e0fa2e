#!/bin/bash
# snug profile: its figures, its views and its arguments. Quoted $ is for jq and inner shells.
# shellcheck disable=SC2016
source "$(dirname "$0")/common.sh"

splits_the_waste_exactly() {
    profile --sample 1 "$planted" nodes
    holds '.sites[0] | {stack, align, allocated_bytes, live_bytes, peak_bytes, peak_alignment_waste,
        peak_rounding_waste, peak_halving_saves} == {stack: ["make_node", "cycle_nodes", "main"],
        align: 64, allocated_bytes: 6400000, live_bytes: 0, peak_bytes: 640000,
        peak_alignment_waste: 320000, peak_rounding_waste: 80000, peak_halving_saves: 320000}'
    local line
    line=$(grep -n 'aligned_alloc(64' "$sources/planted.c" | cut -d : -f 1)
    holds ".sites[0].frames | .[0].line == $line and map(.inlined) == [false, true, false]"
}

blames_the_minimum_alignment() {
    SNUG_MIN_ALIGN=256 profile --sample 1 "$planted" nodes
    holds '.sites[0] | [.align, .peak_alignment_waste, .peak_halving_saves] == [256, 2240000, 1280000]'
}

# A fifth is over five standard deviations.
finds_what_was_planted() {
    profile "$planted" serve
    local near='def near($truth): . > 0.8 * $truth and . < 1.2 * $truth;'
    holds "$near"'.sites | max_by(.live_bytes) |
        .stack[1] == "forget_session" and (.live_bytes | near(201600000))'
    holds "$near"'.sites | max_by(.peak_alignment_waste) |
        .stack[1] == "keep_counter" and (.peak_alignment_waste | near(89600000))'
    holds "$near"'.total.allocated_bytes | near(4450000000)'
    holds "$near"'.processes[0] | (.memory_near_peak.live_bytes | near(306000000)) and
        (.memory.live_bytes | near(204000000))'
}

agrees_with_every_block() {
    profile --sample 1 "$planted" nodes leak
    cp "$scratch/out" "$scratch/exact"
    for interval in 1k 64k; do
        profile --sample "$interval" "$planted" nodes leak
        jq -e --slurpfile exact "$scratch/exact" '.total as $sampled | all($exact[0].total | to_entries[] |
            select(.key | startswith("allocated")); $sampled[.key] / .value | . > 0.95 and . < 1.05)' "$scratch/out"
    done
}

fits_a_screen() {
    "$snug" profile "$planted" serve leak leak-more | tee "$scratch/out"
    (($(wc -l <"$scratch/out") <= 35 && $(wc -L <"$scratch/out") <= 100))
    grep -A 2 '^Live at the peak' "$scratch/out" | grep 'take (planted.c:[0-9]*) < forget_session < serve$'
    grep -A 2 '^Still live at exit' "$scratch/out" | grep forget_session
    grep -A 2 '^Alignment waste' "$scratch/out" | grep -E 'MiB +24 B +256 .*keep_counter'
    grep -A 3 '^Resident memory' "$scratch/out" | grep 'MiB.* near the peak'
}

marks_rough_figures() {
    "$snug" profile --sample 128k "$planted" leak nodes | tee "$scratch/out"
    grep -E '^ +~[0-9]+ KiB .* make_node ' "$scratch/out"
    grep -E '^ +2.00 MiB .* leak ' "$scratch/out"
}

shows_as_much_as_asked() {
    "$snug" profile --top 1 --depth 1 "$planted" leak leak leak-more | tr -s ' ' | tee "$scratch/out"
    same "$(grep -c '^ 4.00 MiB 2 2.00 MiB 16 leak (planted.c:[0-9]*)$' "$scratch/out")" 2
    same "$(grep -c leak_more "$scratch/out" || true)" 0
}

draws_the_same() {
    "$snug" profile --svg --sample 1 "$planted" nodes >"$scratch/out"
    xmllint --xpath '//*[local-name() = "text"]/text()' "$scratch/out" | tee "$scratch/text"
    grep -x '312 KiB: 24 B at 64; 32 saves 312 KiB' "$scratch/text"
    grep '^make_node ' "$scratch/text"
    grep 'near the peak$' "$scratch/text"
}

passes_streams_and_status_on() {
    same "$(echo input | status_of "$snug" profile sh -c 'cat; exit 42')" 42
    same "$(head -n 1 "$scratch/out")" input
    same "$(status_of "$snug" profile --json echo words)" 0
    same "$(cat "$scratch/err")" words
    holds '.processes[0].name == "echo"'
}

writes_for_the_owner_alone() {
    (umask 0 && echo old >"$scratch/open" && "$snug" profile -o "$scratch/open" true)
    same "$(stat -c %a "$scratch/open")" 600
}

reads_a_saved_profile() {
    SNUG_PROFILE=on "$snug" run "$planted" leak save "$scratch/saved" leak-more
    profile --input "$scratch/saved"
    leaked leak 2
    leaked leak_more 0
    head -c 300 "$scratch/saved" >"$scratch/cut"
    refuses 1 "'$scratch/cut' is not a whole profile" "$snug" profile --input "$scratch/cut"
    refuses 1 "Operation not supported" "$snug" run "$planted" save "$scratch/saved"
}

saves_one_process_of_a_tree() {
    profile "$planted" leak fork leak-more save "$scratch/saved"
    profile --input "$scratch/saved"
    leaked leak_more 2
    holds '.processes | length == 1'
}

# 65,536 stacks of 20 frames are more than the table holds.
stays_bounded_and_names_a_late_leak() {
    SNUG_PROFILE=1 "$snug" run "$planted" branch 16 leak save "$scratch/saved"
    (($(stat -c %s "$scratch/saved") <= 16 << 20))
    "$snug" profile --input "$scratch/saved" | tee "$scratch/out"
    grep -A 2 '^Still live' "$scratch/out" | grep '2.00 MiB.* leak .* < main'
    grep 'ran short of room' "$scratch/out"
}

profiles_beside_a_report() {
    SNUG_PROFILE=on SNUG_REPORT=stderr "$snug" run "$planted" leak fork nodes save "$scratch/saved" 2>"$scratch/err"
    grep -E '^ +64 +17-32 +100000 ' "$scratch/err"
    profile --input "$scratch/saved"
    same "$(figure peak_bytes make_node)" 640000
}

check "alignment waste and rounding waste are exact with --sample 1" splits_the_waste_exactly
check "SNUG_MIN_ALIGN's waste is alignment waste" blames_the_minimum_alignment
check "a leak and an over-aligned site come first among gigabytes" finds_what_was_planted
check "estimates agree with --sample 1" agrees_with_every_block
check "the default view fits a screen and names both" fits_a_screen
check "a figure from few samples is marked" marks_rough_figures
check "--top and --depth" shows_as_much_as_asked
check "--svg shows the same" draws_the_same
check "streams and status pass through, but stay out of JSON" passes_streams_and_status_on
check "only the owner can read the output" writes_for_the_owner_alone
check "a program saves its own profile" reads_a_saved_profile
check "a program under the command saves only its own" saves_one_process_of_a_tree
check "the table is bounded, and a late leak still has a name" stays_bounded_and_names_a_late_leak
check "SNUG_PROFILE and SNUG_REPORT work together" profiles_beside_a_report
check "a missing program is status 127" refuses 127 "'no such program'" "$snug" profile 'no such program'
check "a missing command is refused" refuses 2 "missing the command" "$snug" profile --json
check "two sources are refused" refuses 2 "only one of a command" "$snug" profile --pid 1 true
check "two formats are refused" refuses 2 "only one of --json" "$snug" profile --json --svg true
check "a bad interval is refused" refuses 2 "--sample" "$snug" profile --sample 0 true
check "an interval for a running process is refused" refuses 2 SNUG_PROFILE "$snug" profile --sample 1 --pid 1
for pid in abc 0 -1 1k 99999999999; do
    check "--pid $pid is refused" refuses 2 "'$pid' is not a process ID" "$snug" profile --pid "$pid"
done
check "a missing process is named" refuses 1 "no process 2147483647" "$snug" profile --pid 2147483647
check "a bad output is named before the run" refuses 1 "'$scratch/no/file': No such file" \
    "$snug" profile -o "$scratch/no/file" echo ran
check "a full disk is an error" refuses 1 "No space left" "$snug" profile -o /dev/full true
check "a missing input is named" refuses 1 "$scratch/none" "$snug" profile --input "$scratch/none"
check "another kind of file is refused" refuses 1 "not a whole profile" "$snug" profile --input "$planted"
check "help and the manual agree" documents_options_of profile
finish
