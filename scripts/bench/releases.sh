# shellcheck shell=bash disable=SC2154 # scripts/bench.sh sources this file, and sets the variables.
# The groups that time this checkout beside the last release. The two take turns, and medians are compared.

readonly RELEASE_COMMIT=31282db

# Sets `last_release` to that release's binary: RELEASE if it is given, else one built from the history.
need_last_release() {
    last_release=${RELEASE:-$work/last-release/target/release/coldheap}
    [[ ! -x $last_release ]] || return 0
    git archive --prefix last-release/ "$RELEASE_COMMIT" | tar -x -C "$work"
    cargo build --release --locked --quiet --manifest-path "$work/last-release/Cargo.toml" \
        --target-dir "$work/last-release/target"
}

# median FILE COLUMN
median() {
    cut -d ' ' -f "$2" "$1" | sort -g | awk '{ sorted[NR] = $1 } END { print sorted[int(NR / 2) + 1] }'
}

# take_turns FUNCTION ARGUMENT...: in each round, calls FUNCTION for each release with `coldheap` set
# to its binary and `release` to old or new. What it prints is added to $work/old or $work/new.
take_turns() {
    local round release binaries=("$last_release" "$coldheap") coldheap
    rm -f "$work/old" "$work/new"
    for ((round = 0; round < ${ROUNDS:-5}; round++)); do
        release=old coldheap=${binaries[0]} "$@" >>"$work/old"
        release=new coldheap=${binaries[1]} "$@" >>"$work/new"
    done
}

# speed_up [COLUMN]: the columns of seconds in that release, seconds now, and their ratio.
speed_up() {
    local old new
    old=$(median "$work/old" "${1:-1}") new=$(median "$work/new" "${1:-1}")
    echo "$old | $new | $(calculate %.2f "$old / $new")"
}

time_run() {
    solve "$@"
    echo "$seconds $(field store_bytes) $(grep -oE '[0-9a-f]{32}' "$work/out" | tr -d '\n')"
}

# compare_runs GAME BOUND [OPTION...]
compare_runs() {
    local options="${*:3}" bytes
    take_turns time_run "$@"
    (($(cut -d ' ' -f 3 "$work/old" "$work/new" | sort -u | wc -l) == 1)) || fail "the digests differ for $*"
    bytes=$(median "$work/new" 2)
    row "\`$1${options:+ $options}\`" "$2" "$(speed_up)" "$(calculate %.3g "8 * $bytes / $2")" \
        "$(calculate %.2f "$bytes / $(median "$work/old" 2)")"
}

runs_heading() {
    need_last_release
    heading "$1" game bound 'last release, seconds' seconds speed-up 'bits a heap' 'size over that release'
}

group_release() {
    runs_heading 'The Fibonacci game beside the last release'
    compare_runs fibonacci 1e10
    compare_runs fibonacci 2e10
    compare_runs fibonacci 2e9 --nim
}

group_named() {
    local game cold nim
    runs_heading 'The other named games beside the last release'
    while read -r game cold nim; do
        compare_runs "$game" "$cold"
        compare_runs "$game" "$nim" --nim
    done <<'GAMES'
lucas 4e9 1e9
tribonacci 4e9 1e9
pell 2e9 5e8
larsson-fox 2e9 5e8
factorials 2e9 5e8
powers:2 4e9 1e9
powers:3 4e9 1e9
squares 2e8 4e6
cubes 1e9 3e7
triangular 2e8 4e6
primes 1e9 2e8
primes-1 1e8 2e5
primes+1 1e8 2e5
GAMES
}

# processor_seconds ARGUMENT...: prints the time that all of coldheap's threads take together.
processor_seconds() {
    local TIMEFORMAT='%U + %S'
    { time "$coldheap" "$@" --quiet >/dev/null 2>"$work/err"; } 2>"$work/seconds" || fail "coldheap $* failed"
    calculate %.1f "$(cat "$work/seconds")"
}

# time_pace BOUND OPTION...: prints the processor seconds of a run, those of verifying it, its bytes and its digest.
time_pace() {
    local run verify store=$work/paced
    run=$(processor_seconds run --to "$@" --store "$store")
    verify=$(processor_seconds verify "${@:2}" --store "$store")
    "$coldheap" info --store "$store" --json >"$work/out"
    echo "$run $verify $(field store_bytes) $(grep -oE '[0-9a-f]{32}' "$work/out")"
    rm -rf "$store"
}

# The bounds are the ends of teeth.
group_pace() {
    local bound memory options
    need_last_release
    heading 'Long runs of the Fibonacci game' command 'last release, seconds' seconds speed-up 'bits a heap'
    for options in '86267571272 256M' '365435296162 1G'; do
        read -r bound memory <<<"$options"
        ROUNDS=${ROUNDS:-1} take_turns time_pace "$bound" --memory "$memory" --threads 1
        (($(cut -d ' ' -f 4 "$work/old" "$work/new" | sort -u | wc -l) == 1)) || fail "the digests differ at $bound"
        row "\`run --to $bound --memory $memory --threads 1\`" "$(speed_up)" \
            "$(calculate %.4f "8 * $(median "$work/new" 3) / $bound")"
        row "its \`verify\`" "$(speed_up 2)" ''
    done
}

time_reading() {
    [[ -d $work/$release.store ]] || "$coldheap" run --to 1e10 --store "$work/$release.store" --quiet >/dev/null
    measure "$coldheap" "$@" --store "$work/$release.store" --quiet || fail "coldheap $* failed"
    echo "$seconds"
}

group_reading() {
    local command
    need_last_release
    heading 'Reading the store of the Fibonacci game to 1e10' command 'last release, seconds' seconds speed-up 'peak RSS'
    for command in stats 'check equidistribution' verify 'query term 1e9'; do
        # shellcheck disable=SC2086 # The command is split into its words.
        take_turns time_reading $command
        row "\`$command\`" "$(speed_up)" "$rss"
    done
    rm -rf "$work"/*.store
}
