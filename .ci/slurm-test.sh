#!/usr/bin/env bash
# Holds scripts/slurm, on a real Slurm and through two requeues, to the results of an unbroken run.
#   .ci/local-slurm.sh .ci/slurm-test.sh target/debug/coldheap
set -euo pipefail
ci=$(dirname "$(realpath "$0")")
submit=$ci/../scripts/slurm/submit.sh
COLDHEAP=$(realpath "$1")
export COLDHEAP
bound=1e9
scratch=$(mktemp -d)
trap '(($? == 0)) || tail -n 20 "$scratch"/*/*/logs/* >&2; rm -rf "$scratch"' EXIT
mkdir "$scratch/my résults 100%j"
cd "$scratch/my résults 100%j"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# shows JOB WORDS: Slurm's record of a job has these words.
shows() {
    [[ $(scontrol show job "$1") == *"$2"* ]] || fail "job $1 lacks $2: $(scontrol show job "$1")"
}

job() {
    awk -v name="$2" '$1 == name { print $2 }' "$1"
}

! "$submit" --store x --coldheap "$COLDHEAP" -- --tto 5 2>/dev/null || fail "a bad option was accepted"
# Slurm refuses the arrays, so the run that was already submitted must be withdrawn.
! "$submit" --store x --coldheap "$COLDHEAP" --sbatch --mem=500M --array-sbatch --partition=none \
    -- --to 5 &>/dev/null || fail "a bad partition was accepted"

# A shell would take parts of this for a pattern, a redirection and a second command.
claim='h > 20 && cold(h-6) => gap * 2 < h || cold(h)'
# As if from inside another job, whose memory must not be taken for the grant.
SLURM_MEM_PER_NODE=500 "$submit" --store 'a store' --results good --shards 2 --coldheap "$ci/interrupted-coldheap.sh" \
    --margin 100 --sbatch --time=10 --sbatch --mem-per-cpu=600M --run-sbatch --cpus-per-task=2 \
    --claim "$claim" --count "$claim" --count '--group=h mod 3' \
    --stats --by=teeth --equidistribution '--moduli=3, 5' -- --to "$bound" >good.jobs
! "$submit" --store './a store/' --coldheap "$COLDHEAP" -- --to 5 2>twice || fail "a store was submitted twice"
grep -q 'already submitted' twice || fail "the second submission said: $(<twice)"
SLURM_MEM_PER_CPU=500 "$submit" --store 'no store' --results bad --shards 2 --coldheap "$COLDHEAP" --sbatch --mem=712M \
    -- --game file:absent --to 100 >bad.jobs
printf '# three games\npell = rec:2,1:1,2\nno such game\nn^2+1\n' >games.txt
"$submit" --games games.txt --dir night --coldheap "$COLDHEAP" --sbatch --mem=600M -- --to 1e6 >night.jobs

"$submit" --store whole --shards 1 --coldheap "$COLDHEAP" --sbatch --mem=0 -- --to 1e6 >whole.jobs

"$COLDHEAP" run --quiet --json --store unbroken --to "$bound" >unbroken.json
deadline=$((SECONDS + 240))
while queue=$(squeue --noheader) && [[ $queue ]]; do
    ((SECONDS < deadline)) || fail "jobs are still queued: $queue"
    sleep 0.5
done

run=$(job good.jobs run)
shows "$run" Restarts=2
shows "$run" JobState=COMPLETED
shows "$(job good.jobs merge)" JobState=COMPLETED
for words in 'exited with 75' 'exited with 143' '--threads 2 --memory 744M --time-limit (4[0-9][0-9]|500)s'; do
    grep -qE -- "$words" "good/logs/run-$run.log" || fail "the run's log lacks '$words'"
done
grep -q -- '--threads 1 --memory 144M' good/logs/verify-*_1.log || fail "a shard ignored its grant"
digest=$(grep -oE '"digest":"[^"]+"' unbroken.json)
grep -qF "$digest" good/run.json || fail "the digest is not that of an unbroken run"

same() {
    "$COLDHEAP" "${@:2}" --quiet --store unbroken | cmp - "good/$1.txt"
    "$COLDHEAP" "${@:2}" --quiet --store unbroken --json | cmp - "good/$1.json"
}
same verify verify
same stats stats --by=teeth
same equidistribution check equidistribution --moduli=3,5
same count count "$claim" '--group=h mod 3'
same claim check claim "$claim"

# Each game of a file is a task, and one that fails does not keep the others from being compared.
shows "$(job night.jobs compare)" JobState=COMPLETED
grep -q '"line":3' night.results/games-1.json || fail "the bad line is not named"
[[ $(grep -c ',1000000,' night.results/compare.csv) == 2 ]] || fail "the games were not compared"

node_memory=$(sinfo --noheader --format=%m)
grep -q -- "--memory $((node_memory - 456))M" whole.results/logs/run-*.log || fail "--mem=0 is not the whole node"

# A run that fails is not requeued, and leaves nothing pending.
shows "$(job bad.jobs run)" Restarts=0
shows "$(job bad.jobs run)" ExitCode=2:0
shows "$(job bad.jobs merge)" JobState=FAILED
grep -q -- '--memory 256M' bad/logs/run-*.log || fail "the run ignored --mem"

"$submit" --store 'a store' --coldheap "$COLDHEAP" --sbatch --begin=now+1hour --sbatch --mem=500M >again.jobs ||
    fail "a store whose jobs have ended could not be submitted again"
scancel "$(job again.jobs merge)" "$(job again.jobs run)"
echo "ok: after two requeues, the same results as an unbroken run ($SECONDS s)"
