#!/usr/bin/env bash
# Holds scripts/slurm to the cases that a one-node Slurm cannot show, with mock Slurm commands.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")/../scripts/slurm
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset "${!SLURM_@}"

# One program plays every command. It logs each call to `calls`, and keeps the jobs of a cluster in
# `queue-CLUSTER`. A call that matches the pattern in FAIL fails.
mkdir bin
cat >bin/mock <<'MOCK'
#!/usr/bin/env bash
call="${0##*/} $*"
clusters=${SLURM_CLUSTERS-}
for word; do [[ $word != --clusters=* ]] || clusters=${word#*=}; done
echo "${clusters:-local}: $call" >>calls
[[ $call != ${FAIL-} ]] || exit 1
IFS=, read -ra choices <<<"${clusters:-local}"
count=$(grep -c ': sbatch' calls)
# Of several clusters, each job gets the next.
cluster=${choices[count % ${#choices[@]}]}
touch "queue-$cluster"
case $call in
sbatch*)
    env | grep -E '^SLURM_(MEM|CPUS)_' >>inherited
    echo $((100 + count)) >>"queue-$cluster"
    echo "$((100 + count))${clusters:+;$cluster}"
    ;;
scancel*) sed -i "/^${!#}\$/d" "queue-$cluster" ;;
squeue*%F) [[ ${SQUEUE_STATES-} ]] || { echo "CLUSTER: $cluster" && cat "queue-$cluster"; } ;;
squeue*%L) echo "${LEFT-10:00}" ;;
squeue*tres-alloc*) echo "${ALLOCATED-}" ;;
scontrol*config) echo "${CONFIG-}" ;;
squeue*%T) echo "$STATE" ;;
coldheap\ run*--json*)
    [[ ${SIGNAL-} ]] || exit 0
    trap 'exit 143' TERM
    kill "-$SIGNAL" "$PPID"
    for _ in $(seq "${TICKS-600}"); do /bin/sleep 0.05; done
    ;;
esac
MOCK
chmod +x bin/mock
for name in sbatch squeue scontrol scancel coldheap sleep; do ln -s mock "bin/$name"; done
PATH=$scratch/bin:$PATH

fail() {
    echo "FAILED: $*" >&2
    tail -n 30 calls output >&2
    exit 1
}

# exits CODE COMMAND...
exits() {
    local code=0
    "${@:2}" >output 2>&1 || code=$?
    ((code == $1)) || fail "exit code $code, not $1: ${*:2}"
}

# called TIMES PATTERN
called() {
    [[ $(grep -cE -- "$2" calls) == "$1" ]] || fail "not $1 calls like '$2'"
}

says() {
    grep -qF -- "$1" output || fail "the output lacks '$1'"
}

afresh() {
    rm -rf calls inherited queue-* store* alias
}

submit() {
    "$scripts/submit.sh" --store store "$@" -- --to 5
}

run_job() {
    afresh
    SLURM_JOB_ID=7 bash "$scripts/job.sbatch" run coldheap . store auto 10 "$@"
}

# All five jobs and the release go to the cluster that took the run.
exits 0 submit --sbatch --clusters=east,west
called 4 '^west: sbatch'
called 1 '^west: scontrol .*release 101'
says 'merge 105 west'

# A store is refused under any name while any of its jobs is left, on whichever cluster.
mkdir store
ln -s store alias
echo 105 >queue-west
SQUEUE_STATES=RUNNING SLURM_CLUSTERS=east exits 2 submit --store alias/ --results other
says 'job 105 on west has not ended'
called 0 scancel
echo 1050 >queue-west
FAIL='squeue*' exits 2 submit
says 'squeue cannot tell'
mkdir store.jobs.lock
exits 2 submit
says 'being submitted already'
rmdir store.jobs.lock
called 5 ': sbatch'
exits 0 submit
called 1 '^local: scontrol release 106'

# A chain that cannot be completed is withdrawn from its own cluster, and does not block the next.
afresh
SLURM_CLUSTERS=east,west FAIL='sbatch*coldheap-stats*' exits 1 submit
called 2 '^west: scancel'
called 2 scancel
exits 0 submit
afresh
exits 2 submit --array-sbatch --clusters=east
called 1 '^local: scancel 101'
called 1 '^east: scancel .*102'

# The grant of a job that submits is not passed on.
afresh
SLURM_MEM_PER_NODE=9000 SLURM_MEM_PER_CPU=9000 SLURM_CPUS_PER_TASK=9 exits 0 submit
[[ ! -s inherited ]] || fail "the jobs inherit $(<inherited)"

SLURM_MEM_PER_NODE=1456 exits 0 run_job
says '--memory 1000M'
SLURM_MEM_PER_NODE=9000 SLURM_MEM_PER_CPU=500 SLURM_CPUS_ON_NODE=2 exits 0 run_job
says '--memory 544M'
SLURM_MEM_PER_NODE=600 SLURM_MEM_PER_CPU=9000 exits 0 run_job
says '--memory 144M'
SLURM_MEM_PER_NODE=456 exits 2 run_job
says "raise sbatch's --mem"
# --mem=0 sets neither variable.
ALLOCATED=cpu=64,mem=187.50G,node=1 exits 0 run_job
says '--memory 191544M'
ALLOCATED=cpu=64,mem=1M,node=1 exits 0 run_job
called 0 --memory

# A warning that comes early is left to the run's own time limit. Any other ends a run without a bound.
SIGNAL=USR1 LEFT=1:00 TICKS=20 STATE=RUNNING exits 0 run_job --to 5
called 0 requeue
SIGNAL=USR1 STATE=RUNNING exits 0 run_job --to=MAX
says 'has ended a run without a bound'
called 0 requeue

# A cancelled run is not requeued, but a failed squeue is no cancellation.
SIGNAL=TERM STATE=COMPLETING exits 143 run_job
called 0 requeue
SIGNAL=USR1 STATE=RUNNING SLURM_CLUSTERS=east,west exits 143 run_job
called 1 '^local: scontrol requeue 7'
SIGNAL=USR1 FAIL='squeue*' exits 143 run_job
called 1 'requeue 7'
called 0 sleep
SIGNAL=TERM FAIL='squeue*' exits 143 run_job
called 12 'sleep 5'
called 1 'requeue 7'
SIGNAL=USR1 STATE=RUNNING FAIL='scontrol*' exits 143 run_job
says 'did not requeue'

# A file of games becomes an array, of which a task requeues only itself.
afresh
printf 'squares\r\n# a comment\r\n\r\ncubes' >games
exits 0 "$scripts/submit.sh" --games games --dir store -- --to max
called 1 'sbatch.*--array=0-1 .* games '
called 1 'sbatch.*afterany:101 .* compare '
SIGNAL=USR1 STATE=RUNNING SLURM_JOB_ID=7 SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=1 \
    exits 143 bash "$scripts/job.sbatch" games coldheap . store auto 10 games 2
called 1 'coldheap run .*--shard 1/2'
called 1 'scontrol requeue 7_1'

# More games than an array may have tasks share the tasks.
afresh
seq 2000 >games
CONFIG='MaxArraySize            = 500' exits 0 "$scripts/submit.sh" --games games --dir store -- --to 5
called 1 'sbatch.*--array=0-499 .* games '
afresh
exits 0 "$scripts/submit.sh" --games games --dir store -- --to 5
called 1 'sbatch.*--array=0-1000 .* games '
afresh
CONFIG='SchedulerParameters = defer,max_array_tasks=4' exits 2 submit --shards 5
says 'allows 4 tasks'
echo "ok: the scripts pass with mock Slurm commands"
