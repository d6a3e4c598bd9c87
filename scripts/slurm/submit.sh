#!/usr/bin/env bash
# Submits a run, the job arrays that check and analyse it, and their merge; or a job array for a file of
# games, and their comparison. See docs/cluster.md.
set -euo pipefail

usage() {
    cat <<'TEXT'
Usage: submit.sh --store DIR [OPTION...] [-- OPTIONS OF `coldheap run`]
       submit.sh --games FILE --dir DIR [OPTION...] [-- OPTIONS OF `coldheap run`]

  --store DIR            the store, on a file system that every node sees
  --games FILE           run each game of this file as a task of an array, then compare them
  --dir DIR              the folder for the stores of --games
  --results DIR          results and logs [default: the store's path plus .results]
  --shards N             tasks in each job array [default: 8, or one for each game, as far as Slurm allows]
  --coldheap PATH        the program [default: coldheap, from PATH]
  --margin SECONDS       stop the run this long before its wall-time limit
                         [default: a tenth of the time, at most 300]
  --max-requeues N       give up after so many requeues [default: 1000]

Each of these takes one word, and may be repeated:
  --sbatch WORD          for sbatch, on every job
  --run-sbatch WORD      for sbatch, on the run alone
  --array-sbatch WORD    for sbatch, on the arrays alone
  --verify WORD, --stats WORD, --equidistribution WORD
                         for that command
  --claim WORD, --count WORD
                         for one more array, of `check claim` or `count`; one word is the condition

Example:
  submit.sh --store /scratch/fib --sbatch --time=4:00:00 --sbatch --mem=8G \
      --run-sbatch --cpus-per-task=32 --stats --by=teeth -- --to 1e12
TEXT
}

refuse() {
    echo "error: $*" >&2
    exit 2
}

count=8 store='' games='' dir='' results='' shards='' coldheap=coldheap margin=auto max_requeues=1000
every=() run=() array=() verify=() stats=() equidistribution=() claim=() counted=()
while (($#)); do
    case $1 in
    -h | --help) usage && exit ;;
    --) shift && break ;;
    --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
    esac
    case $1 in
    --store) store=${2-} ;;
    --games) games=${2-} ;;
    --dir) dir=${2-} ;;
    --results) results=${2-} ;;
    --shards) shards=${2-} ;;
    --coldheap) coldheap=${2-} ;;
    --margin) margin=${2-} ;;
    --max-requeues) max_requeues=${2-} ;;
    --sbatch) every+=("${2-}") ;;
    --run-sbatch) run+=("${2-}") ;;
    --array-sbatch) array+=("${2-}") ;;
    --verify) verify+=("${2-}") ;;
    --stats) stats+=("${2-}") ;;
    --equidistribution) equidistribution+=("${2-}") ;;
    --claim) claim+=("${2-}") ;;
    --count) counted+=("${2-}") ;;
    *) refuse "unknown option $1; options of the run go after --, and --help lists the rest" ;;
    esac
    (($# > 1)) || refuse "$1 needs a value; see --help"
    shift 2
done

if [[ $games$dir ]]; then
    [[ $games && $dir && -z $store ]] || refuse "give --games and --dir together, and no --store"
    [[ -f $games ]] || refuse "$games is no file; give --games a file with a game on each line"
    games=$(realpath -- "$games") store=$dir
    # The tasks deal the games out among themselves, so a count that is off loses none.
    count=$(tr -d '\0' <"$games" | tr '\r' '\n' | grep -acvE '^[[:space:]]*(#|$)') ||
        refuse "there is no game in $games"
fi
[[ $store ]] || refuse "give the store's folder with --store; see --help"
[[ $shards =~ ^([1-9][0-9]{0,6})?$ ]] || refuse "--shards takes a number from 1 up, not '$shards'"
[[ $margin =~ ^(auto|[1-9][0-9]{0,3})$ ]] || refuse "--margin takes 1 to 9999 seconds, not '$margin'"
[[ $max_requeues =~ ^(0|[1-9][0-9]{0,8})$ ]] || refuse "--max-requeues takes a number, not '$max_requeues'"
for word in "$@" "${verify[@]}" "${stats[@]}" "${equidistribution[@]}" "${claim[@]}" "${counted[@]}"; do
    case ${word%%=*} in
    --threads | --memory | --time-limit)
        refuse "$word follows from what Slurm grants; give --sbatch with --cpus-per-task, --mem or --time"
        ;;
    --store | --games | --dir | --shard | --json | --format | --dry-run) refuse "$word cannot be passed to the jobs; leave it out" ;;
    esac
done
command -v sbatch >/dev/null || refuse "there is no sbatch here; submit from a login node"
program=$(type -P -- "$coldheap") || refuse "cannot run $coldheap; give the program's path with --coldheap"
program=$(realpath -s -- "$program")
store=$(realpath -ms -- "$store")
results=$(realpath -ms -- "${results:-$store.results}")
[[ $results != *\\* ]] || refuse "Slurm cannot log to a path with a backslash; give another --results"
[[ $results/ != "$store"/* ]] || refuse "the results cannot go inside the store; give another --results"

# A mistyped option should fail now, not after a wait in the queue. A trailing --help has the words
# before it parsed, and nothing computed.
"$program" run "$@" --help >/dev/null
"$program" verify "${verify[@]}" --help >/dev/null
"$program" stats "${stats[@]}" --help >/dev/null
"$program" check equidistribution "${equidistribution[@]}" --help >/dev/null
((${#claim[@]} == 0)) || "$program" check claim "${claim[@]}" --help >/dev/null
((${#counted[@]} == 0)) || "$program" count "${counted[@]}" --help >/dev/null

# Inside another job these describe that job. Ours would inherit any that Slurm does not set anew.
unset SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU SLURM_CPUS_PER_TASK SLURM_RESTART_COUNT SLURM_JOB_END_TIME
# These are filters, which would hide our jobs from squeue and scancel.
unset "${!SQUEUE_@}" "${!SCANCEL_@}"

# on_cluster CLUSTER PROGRAM ARGUMENT...: each cluster numbers its jobs by itself, so a job's number
# means nothing without its cluster. An empty CLUSTER is the local one.
on_cluster() {
    env -u SLURM_CLUSTERS "$2" ${1:+"--clusters=$1"} "${@:3}"
}

# Prints the most tasks that an array may have on any cluster that the jobs could go to.
largest_array() {
    local named=${SLURM_CLUSTERS-} word cluster clusters
    for word in "${every[@]}" "${run[@]}"; do
        case $word in
        --clusters=*) named=${word#*=} ;;
        -M?*) named=${word#-M} ;;
        esac
    done
    IFS=, read -ra clusters <<<"$named"
    for cluster in "${clusters[@]:-}"; do
        on_cluster "$cluster" scontrol show config || true
    done | grep -oiE '(MaxArraySize *= *|max_array_tasks=)[0-9]+' | grep -oE '[0-9]+$' | sort -n | sed -n 1p
}

# Where Slurm does not tell, its default is assumed.
most_tasks=$(largest_array) || most_tasks=1001
((most_tasks > 0)) || refuse "this Slurm allows no job arrays; submit \`coldheap run\` with sbatch yourself"
shards=${shards:-$((count < most_tasks ? count : most_tasks))}
((shards <= most_tasks)) || refuse "this Slurm allows $most_tasks tasks in an array; lower --shards"

# The jobs of the store's last submission, a line each as sbatch prints them: JOB or JOB;CLUSTER.
# The file lies beside the store, where every submission finds it whatever its --results.
record=$(realpath -m -- "$store").jobs

refuse_if_queued() {
    local job cluster queue
    [[ -s $record ]] || return 0
    IFS=';' read -r job cluster <"$record"
    # By user, since squeue fails when it is asked for a job that Slurm has forgotten.
    queue=$(on_cluster "$cluster" squeue --all --noheader --user="$(stat -c %u -- "$record")" --format=%F) ||
        refuse "squeue cannot tell whether the jobs in $record have ended; try again, or remove that file if they have"
    while IFS=';' read -r job _; do
        if grep -qxF -- "$job" <<<"$queue"; then
            refuse "$store is already submitted, and job $job${cluster:+ on $cluster} has not ended;" \
                "wait, or cancel the jobs listed in $record"
        fi
    done <"$record"
}

submitted=()
clean_up() {
    local entry job cluster
    for entry in "${submitted[@]}"; do
        IFS=';' read -r job cluster <<<"$entry"
        on_cluster "$cluster" scancel "$job" || echo "error: job $entry is left in the queue; cancel it" >&2
    done
    rmdir -- "$record.lock"
}

# Only one submission at a time gets past here: mkdir is atomic on every shared file system.
mkdir -p -- "$(dirname -- "$record")"
if ! mkdir -- "$record.lock" 2>/dev/null; then
    [[ -e $record.lock ]] || refuse "cannot write $record; put the store inside a folder that you can write to"
    refuse "$store is being submitted already; if no other submit.sh is running, remove $record.lock"
fi
trap clean_up EXIT
refuse_if_queued
rm -f -- "$record"

mkdir -p "$results/logs"
script=$(dirname "$(realpath -- "$0")")/job.sbatch
logs=${results//%/%%}/logs

# submit NAME SBATCH-ARGUMENT...: sets `job` and `cluster`.
submit() {
    local entry
    entry=$(sbatch --parsable --job-name="coldheap-$1" --nodes=1 --ntasks=1 --open-mode=append \
        --kill-on-invalid-dep=yes "${every[@]}" "${@:2}")
    submitted+=("$entry")
    echo "$entry" >>"$record"
    IFS=';' read -r job cluster <<<"$entry"
    [[ ${#submitted[@]} == 1 || $cluster == "$run_cluster" ]] ||
        refuse "the $1 job went to another cluster than the run; give --clusters with --sbatch"
    echo "$1 $job${cluster:+ $cluster}"
}

# The run is held until the whole chain is accepted. The signal backs up --time-limit.
warning=30
[[ $margin == auto ]] || warning=$(((margin + 1) / 2))
held=(--signal="B:USR1@$warning" "${run[@]}" --requeue --hold "$script")
if [[ $games ]]; then
    submit games --output="$logs/games-%A_%a.log" --array="0-$((shards - 1))" "${held[@]}" \
        games "$program" "$results" "$store" "$margin" "$max_requeues" "$games" "$shards" "$@"
else
    submit run --output="$logs/run-%j.log" "${held[@]}" \
        run "$program" "$results" "$store" "$margin" "$max_requeues" "$@"
fi
run_job=$job
run_cluster=$cluster
# Given several clusters, sbatch would choose anew for each job, but dependencies hold within one.
same_cluster=(${cluster:+"--clusters=$cluster"})
parts=$results/shards-$run_job
arrays=''

submit_array() {
    submit "$1" --output="$logs/$1-%A_%a.log" "${array[@]}" "${same_cluster[@]}" \
        --array="0-$((shards - 1))" --dependency="afterok:$run_job" \
        "$script" shard "$program" "$parts/$1" "$store" "$shards" "${@:2}"
    arrays+=:$job
}

# The last job follows any ending, so that one failure does not hide the other results.
if [[ $games ]]; then
    submit compare --output="$logs/compare-%j.log" "${same_cluster[@]}" --dependency="afterany:$run_job" \
        "$script" compare "$program" "$results" "$store"
else
    submit_array verify verify "${verify[@]}"
    submit_array stats stats "${stats[@]}"
    submit_array equidistribution check equidistribution "${equidistribution[@]}"
    names=(verify stats equidistribution ${claim[0]+claim} ${counted[0]+count})
    ((${#claim[@]} == 0)) || submit_array claim check claim "${claim[@]}"
    ((${#counted[@]} == 0)) || submit_array count count "${counted[@]}"
    submit merge --output="$logs/merge-%j.log" "${same_cluster[@]}" --dependency="afterany$arrays" \
        "$script" merge "$program" "$results" "$parts" "${names[@]}"
fi
on_cluster "$run_cluster" scontrol release "$run_job"
submitted=()
echo "results and logs will be in $results" >&2
