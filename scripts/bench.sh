#!/usr/bin/env bash
# Times the release binary beside the textbook algorithms, as whole processes, and prints Markdown.
#
#   scripts/bench.sh [GROUP...]
#
#   fibonacci   cold heaps and nim-values, against the baseline's rate at a lower bound (the default);
#               the median of 5 rounds, or of ROUNDS
#   release     the same beside the last release, which is built from the history unless RELEASE names its binary
#   pace        runs that outgrow their memory, and their verification, beside that release; about 20 minutes a round
#   named       every other named game beside that release
#   threads     runs, verify and stats with 1, 2, 4, … threads, up to the machine's cores
#   reading     stats, equidistribution, verify and a query on a store, beside that release
#   conditions  counts of conditions beside stats, on a store to 2e10 with one thread
#   report      the report beside the run, at 1e11
#   python      the Python package beside the binary; it must be installed for python3, or for PYTHON
#   growth      the Fibonacci game from 1e9 to 1e11, or to GROWTH_BOUNDS, with 4G of memory
#   games       squares and primes, against the baseline at the same bound
#   cgt         nim-values of finite sets beside the cgt crate, which it downloads and builds
#   typed       formulas beside the named games that they equal, and dense unions and complements
#   dense       a dense random set of moves, and how its time grows with the bound
#   boards      pairs and grid for two-heap games, beside the oracle
#   engines     each cross step on five games, to show where one overtakes another
#   simd        each SIMD level on each kernel; a level that the processor lacks repeats its best
#
# Stores go under TMPDIR, which should be on the disk that you mean to measure. COLDHEAP may name a binary that
# is built already.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."

# shellcheck source=scripts/bench/releases.sh
source scripts/bench/releases.sh

readonly ENGINES=(auto shift scatter convolve) ENGINE_SECONDS=3 LEVELS=(baseline sse4.2 avx2 avx512)

# measure COMMAND...: sets `seconds` and `rss`, and leaves the output in $work/out.
measure() {
    local TIMEFORMAT=%3R status=0
    { time ${meter[@]+"${meter[@]}"} "$@" >"$work/out" 2>"$work/err"; } 2>"$work/seconds" || status=$?
    seconds=$(tail -n 1 "$work/seconds")
    rss=-
    [[ ! -f $work/rss ]] || rss="$(($(tail -n 1 "$work/rss") / 1024)) MiB"
    rm -rf "$work/store"
    return "$status"
}

fail() {
    echo "bench.sh: $*" >&2
    [[ ! -f $work/err ]] || cat "$work/err" >&2
    exit 1
}

# calculate FORMAT EXPRESSION
calculate() { awk "BEGIN { printf \"$1\", ($2) }"; }

# field KEY: an integer in the JSON of the last run.
field() { sed -n "s/.*\"$1\": *\([0-9][0-9]*\).*/\1/p" "$work/out"; }

row() {
    printf '| %s ' "$@"
    echo '|'
}

# heading TITLE COLUMN...
heading() {
    printf '\n### %s\n\n' "$1"
    shift
    row "$@"
    printf '|---%.0s' "$@"
    echo '|'
}

rate_heading() { heading "$1" program bound seconds 'heaps a second' "${2:-ratio to baseline}" 'bits a heap' 'peak RSS'; }

# The rate of the last run, whose bound was $1. The clock's step is a millisecond.
rate_to() { calculate %.6g "$1 / ($seconds > 0 ? $seconds : 0.001)"; }

# plain ALGORITHM GAME BOUND: a row for the baseline, which the rows after it are compared with.
plain() {
    # Unrolling the short inner loops would make the baseline slower than the same code in C.
    [[ -x $work/baseline ]] ||
        rustc -O -C llvm-args=-unroll-runtime=false --edition 2024 -o "$work/baseline" scripts/baseline.rs
    measure "$work/baseline" "$1" "$2" "$(calculate %.0f "$3")" || fail "baseline $* failed"
    plain_bound=$3
    plain_rate=$(rate_to "$3")
    read -r plain_cold _ <"$work/out"
    row "plain $1, $2" "$3" "$seconds" "$(calculate %.3g "$plain_rate")" 1 - "$rss"
}

# solve GAME BOUND [OPTION...]: runs coldheap into a new store, and sets `rate` and `bits` as well.
solve() {
    measure "$coldheap" run --game "$1" --to "$2" "${@:3}" --store "$work/store" --quiet --json ||
        fail "coldheap failed on $*"
    rate=$(rate_to "$2")
    bits=$(calculate %.3f "8 * $(field store_bytes) / $2")
}

# tuned GAME BOUND [OPTION...]: a row for coldheap. At the baseline's bound, their counts must agree.
tuned() {
    local options="${*:3}"
    solve "$@"
    if [[ $2 == "$plain_bound" ]] && (($(field terms) + 1 != plain_cold)); then
        fail "coldheap and the baseline count different cold heaps for $*"
    fi
    row "\`coldheap run --game $1${options:+ $options}\`" "$2" "$seconds" "$(calculate %.3g "$rate")" \
        "$(calculate %.1f "$rate / $plain_rate")" "$bits" "$rss"
}

# dense_moves BOUND: writes 1 to 6, and 30% of the other numbers that 7 does not divide. The generator
# is Park and Miller's, which is exact in any awk, so the set is the same everywhere.
dense_moves() {
    awk -v bound="$(calculate %.0f "$1")" 'BEGIN {
        state = 1581
        for (move = 1; move <= bound; move++) {
            state = state * 16807 % 2147483647
            if (move < 7 || (move % 7 && state < 0.3 * 2147483647)) printf "%d\n", move
        }
    }' >"$work/moves"
}

# The rounds take turns, so that a change in the machine's load falls on all rows alike.
group_fibonacci() {
    local round
    for ((round = 0; round < ${ROUNDS:-5}; round++)); do
        plain sieve fibonacci 1e9
        tuned fibonacci 1e10
        tuned fibonacci 1e10 --threads 1
        plain mex fibonacci 1e8
        tuned fibonacci 1e9 --nim
        tuned fibonacci 1e9 --nim --threads 1
    done >"$work/rounds"
    heading "The Fibonacci game, medians of $round rounds" program bound seconds ratio 'least and greatest ratio' 'bits a heap' 'peak RSS'
    local rows place ratios
    for place in 1 2 3 4 5 0; do
        rows=$(awk -v place="$place" 'NR % 6 == place' "$work/rounds" | sort -t '|' -k 4,4g)
        ratios=$(cut -d '|' -f 6 <<<"$rows" | tr -d ' ' | sort -g)
        awk -F '|' -v OFS='|' -v middle=$((round / 2 + 1)) -v ratio="$(sed -n "$((round / 2 + 1))p" <<<"$ratios")" \
            -v range="$(head -n 1 <<<"$ratios") to $(tail -n 1 <<<"$ratios")" \
            'NR == middle { $5 = " " ratio " "; $6 = " " range " "; print }' <<<"$rows"
    done
}

# board COMMAND GAME BOUND [OPTION]: a row for a two-heap game, whose output is thrown away.
board() {
    measure "$coldheap" "$1" "$2" --to "$3" "${@:4}" --memory 2G --quiet -o /dev/null || fail "coldheap failed on $*"
    row "\`$1 $2${4:+ $4}\`" "$3" "$seconds" "$rss"
}

group_boards() {
    local game bound
    heading 'Two-heap games' command bound seconds 'peak RSS'
    for game in wythoff maharaja splythoff gdwn:1,2; do
        board pairs "$game" 300 --oracle
        for bound in 300 1e6 1e7 1e8; do
            board pairs "$game" "$bound"
        done
    done
    board grid wythoff 500 --oracle
    board grid wythoff 500
    board grid wythoff 4000
    board grid wythoff 100 --periods
}

group_growth() {
    local bound
    rate_heading 'Growth of the Fibonacci game'
    plain sieve fibonacci 1e9
    for bound in ${GROWTH_BOUNDS:-1e9 1e10 1e11}; do
        tuned fibonacci "$bound" --memory 4G
    done
}

group_games() {
    rate_heading 'Squares and primes'
    plain sieve squares 2^26
    tuned squares 2^26
    plain mex squares 2^22
    tuned squares 2^22 --nim
    plain sieve primes 2e6
    tuned primes 2e6
    plain mex primes 1e6
    tuned primes 1e6 --nim
}

# The peer has one thread, so coldheap gets one too. They take turns, and must count the same cold heaps.
group_cgt() {
    local moves round cold
    mkdir "$work/cgt"
    cp scripts/bench/cgt.rs "$work/cgt"
    cp scripts/bench/cgt.toml "$work/cgt/Cargo.toml"
    cargo build --release --quiet --manifest-path "$work/cgt/Cargo.toml" --target-dir "$work/cgt/target"
    heading 'Nim-values to 2e7 beside cgt' moves 'cgt, seconds' seconds speed-up
    for moves in 2,5,7 1,8,22,23 26,104,313,417 1,4,9,16,25,36,49,64,81,100; do
        rm -f "$work/old" "$work/new"
        for ((round = 0; round < ${ROUNDS:-5}; round++)); do
            measure "$work/cgt/target/release/cgt-peer" "$moves" 20000000 || fail "cgt failed on $moves"
            echo "$seconds" >>"$work/old"
            read -r cold <"$work/out"
            time_run "$moves" 2e7 --nim --threads 1 >>"$work/new"
            (($(field terms) + 1 == cold)) || fail "coldheap and cgt count different cold heaps for $moves"
        done
        row "$moves" "$(speed_up)"
    done
}

# beside_named FORMULA NAME BOUND [OPTION...]: the two take turns, and must give the same digests.
beside_named() {
    local round options="${*:4}"
    rm -f "$work/old" "$work/new"
    for ((round = 0; round < ${ROUNDS:-5}; round++)); do
        time_run "$2" "${@:3}" >>"$work/old"
        time_run "$1" "${@:3}" >>"$work/new"
    done
    (($(cut -d ' ' -f 3 "$work/old" "$work/new" | sort -u | wc -l) == 1)) || fail "the digests differ for $*"
    row "\`$1${options:+ $options}\`" "\`$2\`" "$3" "$(speed_up)"
}

group_typed() {
    local game bound
    heading 'Formulas beside named games' formula name bound 'name, seconds' 'formula, seconds' speed-up
    beside_named rec:1,1:1,2 fibonacci 1e10
    beside_named rec:1,1:1,2 fibonacci 1e9 --nim
    beside_named 'n!' factorials 4e9
    beside_named 'n^2' squares 2e8
    beside_named rec:3,-3,1:1,4,9 squares 2e8
    beside_named 'n*(3n-1)/2' pentagonal 1e8
    heading 'Dense games' game bound seconds 'peak RSS'
    while read -r game bound; do
        solve "$game" "$bound"
        row "\`${game//|/\\|}\`" "$bound" "$seconds" "$rss"
    done <<'GAMES'
primes|1 1e9
all-but:squares 1e9
floor(n*sqrt(2)) 1e8
GAMES
}

# The plain sieve is quadratic on this set, so coldheap is compared with itself.
group_dense() {
    local bound first=
    rate_heading 'A dense set of moves' 'ratio to the time at 1e6'
    for bound in 1e6 1e7; do
        dense_moves "$bound"
        solve "file:$work/moves" "$bound"
        first=${first:-$seconds}
        row "\`coldheap run --game file:PATH\`" "$bound" "$seconds" "$(calculate %.3g "$rate")" \
            "$(calculate %.1f "$seconds / $first")" "$bits" "$rss"
    done
}

# race GAME BOUND...: a row for each bound. An engine that runs out of time skips the higher ones.
race() {
    local name=$1 game=$1 bound engine status cells slow=
    for bound in "${@:2}"; do
        if [[ $name == dense ]]; then
            dense_moves "$bound"
            game=file:$work/moves
        fi
        cells=()
        for engine in "${ENGINES[@]}"; do
            if [[ $slow == *"$engine"* ]]; then
                cells+=(-)
                continue
            fi
            status=0
            measure timeout --foreground --kill-after 5 "$ENGINE_SECONDS" "$coldheap" run --game "$game" \
                --to "$bound" --engine "$engine" --store "$work/store" --quiet --json || status=$?
            case $status in
                0) cells+=("$seconds") ;;
                124 | 137) cells+=("over $ENGINE_SECONDS") slow+=" $engine" ;;
                *) fail "the engine $engine failed on $name to $bound" ;;
            esac
        done
        row "$name" "$bound" "${cells[@]}"
    done
}

group_engines() {
    heading 'Seconds with each engine' game bound "${ENGINES[@]}"
    race fibonacci 1e7 1e8 1e9
    race squares 1e6 1e7 1e8
    race primes-1 1e6 1e7 1e8
    race primes 1e6 1e7 1e8
    race dense 1e5 1e6 1e7
}

# The compiler can make a kernel slower with wider vectors, and no test would show it.
group_simd() {
    local command level cells store
    heading 'Seconds at each SIMD level' command "${LEVELS[@]}"
    "$coldheap" run --to 1e10 --store "$work/kept" --quiet >/dev/null || fail 'coldheap run failed'
    for command in 'run --to 1e10' 'run --nim --to 1e9' 'run --game squares --to 2^27' \
        'run --game 2..600,1001 --to 1e8' stats 'check equidistribution' verify; do
        cells=() store=$work/kept
        [[ $command != run* ]] || store=$work/store
        for level in "${LEVELS[@]}"; do
            # shellcheck disable=SC2086 # The command is split into its words.
            COLDHEAP_SIMD=$level measure "$coldheap" $command --store "$store" --quiet ||
                fail "coldheap $command failed at $level"
            cells+=("$seconds")
        done
        row "\`$command\`" "${cells[@]}"
    done
    rm -rf "$work/kept"
}

# beside_stats CONDITION [OPTION...]: the count and stats take turns.
beside_stats() {
    local round options="${*:2}" old new
    rm -f "$work/old" "$work/new"
    for ((round = 0; round < ${ROUNDS:-5}; round++)); do
        measure "$coldheap" stats --store "$work/kept" --threads 1 --quiet --json || fail 'stats failed'
        echo "$seconds" >>"$work/old"
        measure "$coldheap" count "$@" --store "$work/kept" --threads 1 --quiet || fail "count failed on $*"
        echo "$seconds" >>"$work/new"
    done
    old=$(median "$work/old" 1) new=$(median "$work/new" 1)
    row "\`$1\`${options:+, \`$options\`}" "$new" "$(calculate %.2f "$new / $old")" "$(calculate %.2g "$terms / $new")"
}

group_conditions() {
    local terms
    heading 'Counts beside stats, to 2e10 with one thread' condition seconds 'time over that of stats' 'terms a second'
    measure "$coldheap" run --to 2e10 --store "$work/kept" --quiet --json || fail 'the run failed'
    terms=$(field terms)
    beside_stats 'cold(h) and cold(h+6) and not cold(h-10) and h mod 5 != 2' --group 'h mod 7'
    beside_stats 'cold(h) and cold(h+10^9) and not cold(h+6)' --group 'h mod 7'
    beside_stats 'cold(h) and gap > 6'
    beside_stats 'cold(h) and digitsum(h, zeckendorf) mod 2 = 0'
    beside_stats 'cold(h) and phase((3-sqrt(5))/4) < 1/2'
    beside_stats 'cold(h)' --group 'digitsum(h, 10)'
    rm -rf "$work/kept"
}

# scaling COMMAND...: a row of the seconds with one thread, and the speed-up with each of `counts` after that.
scaling() {
    local round threads cells=() store=$work/kept
    [[ $1 != run ]] || store=$work/store
    rm -f "$work"/threads-* "$work/digests"
    for ((round = 0; round < ${ROUNDS:-5}; round++)); do
        for threads in "${counts[@]}"; do
            measure "$coldheap" "$@" --threads "$threads" --store "$store" --quiet --json || fail "coldheap $* failed"
            echo "$seconds" >>"$work/threads-$threads"
            grep -oE '"[0-9a-f]{32}"' "$work/out" | xargs >>"$work/digests" || true
        done
    done
    (($(sort -u "$work/digests" | wc -l) == 1)) || fail "the digests differ for $*"
    seconds=$(median "$work/threads-1" 1)
    for threads in "${counts[@]:1}"; do
        cells+=("$(calculate %.1f "$seconds / $(median "$work/threads-$threads" 1)")")
    done
    row "\`$*\`" "$seconds" "${cells[@]}"
}

group_threads() {
    local counts=(1 2) threads
    for ((threads = 4; threads <= cores; threads *= 2)); do counts+=("$threads"); done
    heading 'The speed-up with more threads' command 'seconds with 1' "${counts[@]:1}"
    "$coldheap" run --to 86267571272 --store "$work/kept" --quiet >/dev/null || fail 'coldheap run failed'
    scaling run --to 86267571272 --memory 2G
    scaling run --nim --to 2e9 --memory 4G
    scaling verify --memory 2G
    scaling stats --memory 2G
    rm -rf "$work/kept"
}

group_report() {
    local run_seconds
    heading 'The report beside the run' bound 'run, seconds' 'report, seconds' ratio
    measure "$coldheap" run --to 1e11 --memory 4G --store "$work/kept" --quiet || fail 'the run failed'
    run_seconds=$seconds
    measure "$coldheap" report --memory 4G --store "$work/kept" -o "$work/report.html" --quiet || fail 'the report failed'
    row 1e11 "$run_seconds" "$seconds" "$(calculate %.2f "$seconds / $run_seconds")"
    rm -rf "$work/kept"
}

group_python() {
    heading 'The package at 1e10; a lookup is of a million sorted numbers' call seconds command seconds ratio
    "${PYTHON:-python3}" scripts/bench/package.py "$coldheap" "$work" "${ROUNDS:-5}"
}

(($#)) || set -- fibonacci
for group; do
    if ! declare -F "group_$group" >/dev/null; then
        echo 'usage: scripts/bench.sh [fibonacci|release|pace|named|threads|reading|conditions|report|python|growth|games|cgt|typed|dense|engines|simd|boards]...' >&2
        exit 2
    fi
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

coldheap=${COLDHEAP:-}
if [[ -z $coldheap ]]; then
    cargo build --release --locked --quiet
    target=$(cargo metadata --format-version 1 --no-deps | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')
    coldheap=$target/release/coldheap
fi

# Only GNU time reports peak memory this way.
meter=()
for program in time gtime; do
    if path=$(type -P "$program") && "$path" -f %M -o /dev/null true 2>/dev/null; then
        meter=("$path" -f %M -o "$work/rss")
    fi
done

processor=$(sed -n '/^model name/ { s/.*: //p; q; }' /proc/cpuinfo 2>/dev/null || true)
cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
echo "$("$coldheap" --version), ${processor:-$(uname -m)}, $cores cores"
for group; do
    "group_$group"
done
