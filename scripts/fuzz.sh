#!/bin/sh
# Usage: fuzz.sh SECONDS PROGRAM...
# Runs each libFuzzer program from its seeds, into PROGRAM.log. What it learns stays in
# PROGRAM.corpus for the next run, and an input that fails is saved beside it.
set -eu

export UBSAN_OPTIONS="${UBSAN_OPTIONS:-print_stacktrace=1}"

examples_for() {
    case $1 in
    manifest | review) echo examples ;;
    description) echo examples/custom-kinds ;;
    esac
}

seconds=$1
shift
status=0
for program; do
    name=${program##*/test_}
    mkdir -p "$program.corpus"
    # shellcheck disable=SC2046
    if "$program" -max_total_time="$seconds" -max_len=4096 -timeout=60 -rss_limit_mb=1024 \
        -print_final_stats=1 -print_funcs=0 -artifact_prefix="$program." \
        "$program.corpus" "tests/fuzz/seeds/$name" $(examples_for "$name") >"$program.log" 2>&1; then
        echo "ok    $program ($(sed -n 's/^stat::number_of_executed_units: *//p' "$program.log") inputs)"
    else
        grep -av '^#[0-9]' "$program.log"
        echo "FAIL  $program"
        status=1
    fi
done
exit $status
