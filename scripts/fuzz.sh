#!/bin/sh
# Usage: fuzz.sh SECONDS PROGRAM...
# Runs each libFuzzer program from its seeds, one on a core, into PROGRAM.log. What it learns stays
# in PROGRAM.corpus for the next run, and an input that fails is saved beside it.
set -eu

export UBSAN_OPTIONS="${UBSAN_OPTIONS:-print_stacktrace=1}"

examples_for() {
    case $1 in
    manifest | review) echo examples ;;
    description) echo examples/custom-kinds ;;
    esac
}

# Usage: run_one SECONDS PROGRAM
run_one() {
    name=${2##*/test_}
    mkdir -p "$2.corpus"
    # shellcheck disable=SC2046
    if "$2" -max_total_time="$1" -max_len=4096 -timeout=60 -rss_limit_mb=1024 \
        -print_final_stats=1 -print_funcs=0 -artifact_prefix="$2." \
        "$2.corpus" "tests/fuzz/seeds/$name" $(examples_for "$name") >"$2.log" 2>&1; then
        echo "ok    $2 ($(sed -n 's/^stat::number_of_executed_units: *//p' "$2.log") inputs)"
    else
        grep -av '^#[0-9]' "$2.log"
        echo "FAIL  $2"
        return 1
    fi
}

if [ "$1" = --one ]; then
    run_one "$2" "$3"
    exit
fi

seconds=$1
shift
printf '%s\n' "$@" | xargs -r -d '\n' -n 1 -P "$(nproc)" "$0" --one "$seconds"
