#!/usr/bin/env bash
# Computes the records in results/. If it is broken off, at any step, the same command goes on from there.
#
#   scripts/records.sh WORK [RECORD...]
#
# WORK is a folder with 45 GB free. Each record is made in a folder of its own there. When it is whole, its
# output is copied to results/ and its store is deleted. A record that results/ has already is skipped, so
# delete its folder to make it again. Without a RECORD the script does them all.
#
#   MEMORY     the --memory of each command; by default 4G, and more is faster
#   RESULTS    another folder than results/
#   COLDHEAP   the absolute path of a binary that is built already
set -euo pipefail
readonly RECORDS=(fibonacci fibonacci-nim squares squares-nim primes-nim factorials-nim periods periods-nim wythoff-rows)

# step FILE ARGUMENT...: unless FILE exists, writes the output of coldheap there, whole or not at all.
step() {
    local file=$1
    shift
    commands+=("coldheap $* > $file")
    [[ ! -e $file ]] || return 0
    echo "== $record: coldheap $*" >&2
    "$COLDHEAP" "$@" >part
    mv part "$file"
}

# on_store FILE ARGUMENT...: a step that uses the record's store.
on_store() {
    step "$@" --store "$record.coldheap" --memory "${MEMORY:-4G}"
}

# in_shards COMMAND [OPTION...]: a long step on the store, in parts, so that a break loses only one of them.
# The options are for `merge`, which writes COMMAND.json.
in_shards() {
    local shard
    for shard in {0..7}; do
        on_store "$1-$shard" "$1" --shard "$shard/8"
    done
    step "$1.json" merge "$1"-{0..7} "${@:2}" --json
}

# solve GAME BOUND [--nim]: makes the store, verifies every heap, and lists its digests.
solve() {
    # Later steps need the store itself, so this one is never skipped. On a finished store it does nothing.
    rm -f run.json
    on_store run.json run --game "$1" --to "$2" "${@:3}" --json
    in_shards verify
    on_store digests.csv info --table
}

record_fibonacci() {
    solve fibonacci 1e13
    on_store b120904.txt export A120904 --terms 10000
    in_shards report -o report.html --data . --store "$record.coldheap"
}

# nim_values GAME BOUND ENTRY: the first heap of each nim-value is that entry of the OEIS.
nim_values() {
    solve "$1" "$2" --nim
    on_store "b${3#A}.txt" export "$3"
    on_store stats.json stats --nim --json
}

record_fibonacci-nim() { nim_values fibonacci 1e12 A019307; }
record_squares-nim() { nim_values squares 2^26 A297963; }
record_primes-nim() { nim_values primes 1e10 A355557; }
record_factorials-nim() { nim_values factorials 2e11 A355556; }

record_squares() {
    solve squares 2^33
    on_store stats.json stats --by powers:2 --digits 5,7,13 --json
}

# longest_periods LAST ENTRY [--nim]: for each largest move up to LAST, the set with the longest period.
longest_periods() {
    local n shard shards
    for ((n = 1; n <= $1; n++)); do
        # In shards of at most 2^27 sets, so that a break loses only one of them.
        shards=$((n > 28 ? 1 << (n - 28) : 1))
        for ((shard = 0; shard < shards; shard++)); do
            step "shard-$n-$shard" periods --max-move "$n" --top 1 "${@:3}" --shard "$shard/$shards"
        done
        step "$(printf 'max-move-%02d' "$n")" merge "shard-$n-"*
    done
    awk 'NR == 1 || FNR > 1' max-move-* >longest.csv
    if grep unresolved longest.csv >&2; then
        echo "error: those sets may have longer periods; raise --limit" >&2
        exit 1
    fi
    awk -F, 'NR > 1 { print NR - 1, $3 }' longest.csv >"b${2#A}.txt"
    commands=("coldheap periods --max-move N --top 1${3:+ $3}  # line N of longest.csv, after its header")
}

record_periods() { longest_periods 38 A389689; }
record_periods-nim() { longest_periods 32 A389690 --nim; }

record_wythoff-rows() {
    step periods.txt grid wythoff --to 350 --periods
    awk '{ print $1, $2 }' periods.txt >b046874.txt
    awk '{ print $1, $3 }' periods.txt >b046875.txt
}

# Copies the record's output to RESULTS, where it appears whole or not at all.
publish() {
    local draft=$RESULTS/.$record.part
    printf '%s\n' "${commands[@]}" >commands.txt
    rm -rf "$draft"
    mkdir "$draft"
    # Not the store, and no file without an ending: those are only steps on the way.
    find . -maxdepth 1 -type f -name '[!.]*.*' -exec cp {} "$draft" \;
    mv "$draft" "$RESULTS/$record"
}

for record in "${@:2}"; do
    [[ " ${RECORDS[*]} " == *" $record "* ]] || set --
done
if (($# == 0)); then
    echo "usage: $0 WORK [RECORD...]; the records are ${RECORDS[*]}" >&2
    exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1" "${RESULTS:=$root/results}"
work=$(cd "$1" && pwd)
RESULTS=$(cd "$RESULTS" && pwd)
shift
(($# > 0)) || set -- "${RECORDS[@]}"
if [[ -z ${COLDHEAP:-} ]]; then
    cargo build --release --locked --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
    COLDHEAP=$root/target/release/coldheap
fi

for record; do
    # Renaming comes before deleting, so that a break never leaves half a store under its own name.
    finished=$work/$record.finished
    rm -rf "$finished"
    if [[ -e $RESULTS/$record ]]; then
        echo "== $record: skipped, since $RESULTS has it" >&2
        continue
    fi
    mkdir -p "$work/$record.work"
    # Working there keeps this machine's paths out of the output.
    cd "$work/$record.work"
    commands=()
    "record_$record"
    publish
    cd "$work"
    mv "$record.work" "$finished"
    rm -rf "$finished"
done
