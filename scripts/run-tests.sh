#!/bin/sh
# Usage: run-tests.sh PROGRAM...
# Runs cmocka programs side by side, each into PROGRAM.log, and ends with "N passed, N failed".
set -eu

export CMOCKA_MESSAGE_OUTPUT=stdout
export UBSAN_OPTIONS="${UBSAN_OPTIONS:-print_stacktrace=1}"
# The control plane lives for a minute or two, and would spend a fifth of that collecting garbage.
export GOGC="${GOGC:-400}"

count() {
    grep -acF "$1" "$2" || true
}

# Leaves "PASSED FAILED" in PROGRAM.result.
run_one() {
    began=$(date +%s)
    status=0
    # The chaos run holds a Lease of five seconds, which the others must not starve.
    case $1 in
    */test_chaos) niceness=0 ;;
    *) niceness=5 ;;
    esac
    nice -n "$niceness" timeout --foreground "${TEST_TIMEOUT:-900}" "$1" >"$1.log" 2>&1 </dev/null || status=$?
    passed=$(count '[       OK ]' "$1.log")
    # cmocka names a skipped test as it goes, and again at the end.
    skipped=$(grep -aE '^\[  SKIPPED \] [a-z]' "$1.log" | sort -u | wc -l)
    failed=$(($(count '[ RUN      ]' "$1.log") - passed - skipped))
    # A crash, a leak or a time-out may belong to no test.
    [ "$status" -eq 0 ] || [ "$failed" -gt 0 ] || failed=1
    echo "$passed $failed" >"$1.result"

    # The lock keeps one program's output in one piece.
    exec 9<"$0"
    flock 9
    if [ "$failed" -eq 0 ]; then
        echo "ok    $1 ($passed tests, $skipped skipped, $(($(date +%s) - began)) s)"
    else
        cat "$1.log"
        echo "FAIL  $1 (exit status $status)"
    fi
}

if [ "${1:-}" = --one ]; then
    run_one "$2"
    exit
fi

for program; do
    echo "0 1" >"$program.result"
done
# Cluster tests mostly wait, so even two cores have room for three.
printf '%s\n' "$@" | xargs -r -d '\n' -n 1 -P "${TEST_JOBS:-3}" "$0" --one || true

for program; do
    cat "$program.result"
done | awk '{ passed += $1; failed += $2 }
    END { printf "%d passed, %d failed\n", passed, failed; exit failed > 0 || passed == 0 }'
