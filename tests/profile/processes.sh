#!/bin/bash
# snug profile with children, daemons, killed processes and running ones.
# shellcheck disable=SC2016
source "$(dirname "$0")/common.sh"

profiled=(env SNUG_PROFILE=on LD_PRELOAD="$library")

# covers MEBIBYTES MEBIBYTES COMMAND...: what planted's two leaks come to.
covers() {
    profile "${@:3}"
    leaked leak "$1"
    leaked leak_more "$2"
}

covers_a_killed_process() {
    same "$(perl -e 'system @ARGV; print $?' "$snug" profile --json -o "$scratch/out" "$planted" leak die)" 9
    leaked leak 2
}

stops_waiting_for_a_daemon() {
    awaiting "$snug" profile --json -o "$scratch/out" "$planted" daemon leak await
    until grep 'waiting for what the command left' "$scratch/awaiting.err"; do
        kill -0 "$outer"
        sleep 0.1
    done
    kill -TERM "$outer"
    wait "$outer"
    leaked leak 2
    kill -0 "$inner"
}

ignores_a_child_from_before() {
    timeout 200 bash -c 'exec > >(cat >"$1"); exec "$0" profile true' "$snug" "$scratch/piped"
}

# A process that is stopped can run no code on the command's behalf.
looks_at_a_running_process() {
    awaiting "${profiled[@]}" "$planted" leak await
    kill -STOP "$inner"
    covers 2 0 --pid "$inner"
    holds ".processes | length == 1 and .[0].pid == $inner and .[0].memory.resident_bytes > 0"
    "$snug" profile --pid "$inner" | grep -A 2 '^Still live now: ' | grep ' leak '
    grep -Ex 'Threads:\s1' "/proc/$inner/status"
    same "$(grep -Ecx '(Sig|Shd)(Pnd|Cgt):\s0+' "/proc/$inner/status")" 3
}

follows_the_last_frees() {
    awaiting "${profiled[@]}" "$planted" serve await
    profile --pid "$inner"
    holds '.processes[0] | .memory.live_bytes / .live_bytes | . > 0.8 and . < 1.2'
}

# looks_at MEBIBYTES MEBIBYTES COMMAND...
looks_at() {
    awaiting "${@:3}" await
    covers "$1" "$2" --pid "$inner"
}

segment_of() {
    awk '/SYSV/ { print $5 }' "/proc/$1/maps"
}

keeps_its_table_private_and_leaves_nothing() {
    awaiting "${profiled[@]}" "$planted" leak await
    local segment
    segment=$(segment_of "$inner")
    same "$(awk -v id="$segment" '$2 == id { print substr($3, length($3) - 2), $8 }' /proc/sysvipc/shm)" "600 $EUID"
    kill -KILL "$inner"
    has_ended "$inner"
    same "$(awk -v id="$segment" '$2 == id' /proc/sysvipc/shm)" ""
}

refuses_another_user() {
    awaiting "${profiled[@]}" "$planted" leak await
    chmod 755 "$scratch"
    cp cli/profile/snug-profile "$scratch"
    refuses 1 "process $inner: Permission denied" \
        setpriv --reuid nobody --regid nogroup --clear-groups "$scratch/snug-profile" --pid "$inner"
}

# says_there_is_no_profile COMMAND...
says_there_is_no_profile() {
    awaiting "$@" "$planted" await
    refuses 1 "process $inner has no profile" "$snug" profile --pid "$inner"
}

check "a forked child adds its own blocks, and not its parent's again" covers 2 2 "$planted" leak fork leak-more
check "so does the child of a fork that runs no handlers" covers 2 2 "$planted" leak bare-fork leak-more
check "programs that a script starts are merged" covers 6 2 \
    sh -c '"$0" leak & "$0" leak & "$0" leak leak-more; wait' "$planted"
check "a daemon is waited for" covers 2 2 "$planted" leak daemon leak-more
check "a killed process is covered, and its signal passed back" covers_a_killed_process
check "a signal ends the wait for a daemon" stops_waiting_for_a_daemon
check "the shell's own children are not waited for" ignores_a_child_from_before
check "--pid needs no thread, signal or help" looks_at_a_running_process
check "--pid sees what was freed just before a sleep" follows_the_last_frees
check "--pid finds a daemon that closed its descriptors, with what it inherited" \
    looks_at 2 2 "${profiled[@]}" "$planted" leak daemon leak-more
check "--pid finds the child of a fork that runs no handlers" \
    looks_at 2 2 "${profiled[@]}" "$planted" leak bare-fork leak-more
check "--pid picks one process out of a command's" \
    looks_at 0 2 "$snug" profile -o /dev/null "$planted" leak fork leak-more
check "the table is its owner's alone, and ends with the process" keeps_its_table_private_and_leaves_nothing
if ((EUID == 0)); then
    check "another user is refused" refuses_another_user
fi
check "a process that is not on snug is named" says_there_is_no_profile env
check "a process with profiling off is named" says_there_is_no_profile env SNUG_PROFILE=off LD_PRELOAD="$library"
finish
