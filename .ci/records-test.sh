#!/usr/bin/env bash
# Kills scripts/records.sh after each call of coldheap in turn, at small bounds. Resumed, it must give the
# same output as an unbroken run, and leave no store behind.
#
#   .ci/records-test.sh COLDHEAP
set -euo pipefail
BINARY=$(realpath "$1")
records=$(realpath "$(dirname "$0")/../scripts/records.sh")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "records-test.sh: $*" >&2
    exit 1
}

# This stands in for coldheap. It lowers the bounds, and breaks off the first call of each step.
cat >small <<'SCRIPT'
#!/usr/bin/env bash
words=("$@")
for place in "${!words[@]}"; do
    case "$1 ${words[place]}" in
    'run --to') words[place + 1]=3000 ;;
    'export --terms') words[place + 1]=3 ;;
    esac
done
"$BINARY" "${words[@]}" || exit
if [[ $BREAKS ]] && ! grep -qxFe "$*" "$BREAKS"; then
    echo "$*" | tee -a "$BREAKS"
    kill -KILL 0
fi
SCRIPT
chmod +x small
touch breaks
export BINARY COLDHEAP=$scratch/small MEMORY=1G

BREAKS='' RESULTS=unbroken "$records" work fibonacci squares-nim 2>log || fail "$(cat log)"
# In a process group of its own, which the stand-in kills.
until (BREAKS=$scratch/breaks RESULTS=resumed setsid --wait "$records" work fibonacci squares-nim; exit) 2>log; do
    (($? == 128 + 9)) || fail "$(cat log)"
done

(($(wc -l <breaks) >= 12)) || fail "the run was not broken off at each step"
[[ -z $(ls -A work) ]] || fail "a store is left"
grep -q '^3000,[0-9]*,[0-9]*,[0-9a-f]\{32\},[0-9a-f]\{32\}$' resumed/squares-nim/digests.csv || fail "no digests"
! grep -rlF "$scratch" resumed || fail "those files name a path of this machine"
diff -r -I '"seconds"\|"store_bytes"' unbroken resumed
