# Sourced by the test scripts here, which run at the top of the build tree.
# shellcheck shell=bash

work=$(mktemp -d "$PWD/tests/region/work.XXXXXX")
failed=0
trap 'status=$?; rm -rf "$work"; exit $((status || failed))' EXIT

# check NAME COMMAND...: one case, whose output is shown if it fails.
check() {
    local name=$1
    shift
    if "$@" >"$work/output" 2>&1; then
        echo "ok $name"
    else
        echo "not ok $name"
        sed 's/^/# /' "$work/output"
        failed=1
    fi
}
