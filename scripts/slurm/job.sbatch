#!/usr/bin/env bash
# The jobs that submit.sh chains. Slurm runs a copy of this file, so it stands alone.
#   job.sbatch run   PROGRAM RESULTS STORE MARGIN MAX-REQUEUES [RUN-OPTION...]
#   job.sbatch games PROGRAM RESULTS STORES MARGIN MAX-REQUEUES FILE TASKS [RUN-OPTION...]
#   job.sbatch compare PROGRAM RESULTS STORES
#   job.sbatch shard PROGRAM FOLDER STORE SHARDS COMMAND...
#   job.sbatch merge PROGRAM RESULTS SHARDS-FOLDER ARRAY...
set -euo pipefail

# The MiB of a job's memory that --memory must leave: coldheap may use 256 more than it is given,
# and slurmstepd, which counts towards the job, up to 200.
readonly SLACK=$((256 + 200))

# Slurm may send its warning a minute before the 30 s or so that were asked for. A run whose own time
# limit ends within this many seconds is left to that.
readonly EARLY_WARNING=120

# Inherited from the submitter, these would turn squeue and scontrol to another cluster, or hide this job.
unset SLURM_CLUSTERS "${!SQUEUE_@}"

# A task of an array goes by both numbers, since the last task's own number means the whole array.
job=${SLURM_ARRAY_JOB_ID:+${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID}
job=${job:-${SLURM_JOB_ID-}}

say() {
    echo "$(date '+%F %T') $*" >&2
}

# Prints the MiB that Slurm has allocated to this job, or 0 if it does not tell.
allocated_memory() {
    local resources
    resources=$(squeue --noheader --jobs="$job" --Format=tres-alloc:200) || true
    if [[ $resources =~ (^|,)mem=([0-9.]+)([MGT]) ]]; then
        awk -v size="${BASH_REMATCH[2]}" -v unit="${BASH_REMATCH[3]}" \
            'BEGIN { printf "%d\n", size * 1024 ^ (index("MGT", unit) - 1) }'
    else
        echo 0
    fi
}

# Sets `granted` to the options that keep coldheap within the allocation.
read_grant() {
    local threads=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
    local memory=${SLURM_MEM_PER_NODE:-0}
    local by_cpu=$((${SLURM_MEM_PER_CPU:-0} * ${SLURM_CPUS_ON_NODE:-$threads}))
    # Slurm sets only one of the two, and submit.sh passes on neither. If a site adds the other, the
    # smaller is safe.
    if ((by_cpu > 0 && (memory == 0 || by_cpu < memory))); then memory=$by_cpu; fi
    # With --mem=0 it sets neither, and grants all that the node has.
    if ((memory == 0)); then
        memory=$(allocated_memory)
        # A node whose memory Slurm does not manage is said to have 1M.
        ((memory > 1)) || memory=0
    fi
    granted=(--threads "$threads")
    ((memory > 0)) || return 0
    if ((memory <= SLACK)); then
        say "error: the job has ${memory}M, and needs more than ${SLACK}M; raise sbatch's --mem"
        exit 2
    fi
    granted+=(--memory "$((memory - SLACK))M")
}

# Prints the seconds to the wall-time limit, or nothing if there is none.
seconds_left() {
    local left
    left=$(squeue --noheader --jobs="$job" --format=%L) || left=unknown
    if [[ $left =~ ^(([0-9]+)-)?(([0-9]+):)?([0-9]+):([0-9]+)$ ]]; then
        local part=("${BASH_REMATCH[@]}")
        echo $((((10#0${part[2]} * 24 + 10#0${part[4]}) * 60 + 10#${part[5]}) * 60 + 10#${part[6]}))
    elif [[ $left != UNLIMITED && ${SLURM_JOB_END_TIME-} ]]; then
        echo $((SLURM_JOB_END_TIME - $(date +%s)))
    fi
}

# Whether Slurm is already ending this job, because it was cancelled or Slurm itself requeues it.
is_ending() {
    local state
    for _ in {1..12}; do
        if state=$(squeue --noheader --jobs="$job" --format=%T); then
            [[ $state != RUNNING ]]
            return
        fi
        # Slurm ends a job with SIGTERM, and then with SIGKILL after KillWait, 30 s by default. So
        # a job that has had no SIGTERM, or is still here a minute later, is not being ended.
        [[ $terminated ]] || break
        sleep 5
    done
    return 1
}

stop_run() {
    signalled=yes
    [[ -z $child ]] || kill -TERM "$child" 2>/dev/null || true
}

# Stops the run, unless it will soon stop by itself, and in time.
heed_warning() {
    local own_left=$((${deadline:-0} - SECONDS)) left
    if [[ $deadline ]] && ((own_left > 0 && own_left <= EARLY_WARNING)); then
        left=$(seconds_left) || true
        ((${left:-0} <= own_left)) || return 0
    fi
    stop_run
}

# Whether these options of `coldheap run` have no bound.
is_to_max() {
    local words=" $* "
    [[ ${words,,} =~ \ --to[\ =]max\  ]]
}

# run NAME MARGIN MAX-REQUEUES RUN-OPTION...: the result goes into NAME.json.
run() {
    local name=$1 margin=$2 max_requeues=$3 requeues=${SLURM_RESTART_COUNT:-0}
    local left deadline='' child='' signalled='' terminated='' code=0 draft=$folder/$1.$job.part
    trap heed_warning USR1
    trap 'terminated=yes; stop_run' TERM
    read_grant
    left=$(seconds_left) || true
    if [[ $left ]]; then
        [[ $margin != auto ]] || margin=$((left > 3000 ? 300 : left / 10))
        left=$((left > margin ? left - margin : 1))
        deadline=$((SECONDS + left))
        granted+=(--time-limit "${left}s")
    fi
    say "run, after $requeues requeues, with ${granted[*]}"
    "$program" run --json "${granted[@]}" "${@:4}" >"$draft" &
    child=$!
    [[ -z $signalled ]] || kill -TERM "$child"
    # A signal ends a wait early, while the checkpoint is still being saved.
    while kill -0 "$child" 2>/dev/null; do wait "$child" || true; done
    wait "$child" || code=$?
    child=''
    if [[ -s $draft ]]; then mv "$draft" "$folder/$name.json"; else rm -f "$draft"; fi
    say "the run exited with $code"
    ((code == 75 || code == 143)) || exit "$code"

    if ((code == 143)) && [[ -z $terminated ]] && is_to_max "${@:4}"; then
        say "the warning signal has ended a run without a bound"
        exit 0
    fi
    if ((code == 143)) && is_ending; then
        exit "$code"
    fi
    if ((requeues >= max_requeues)); then
        say "error: not done after $requeues requeues; submit again to go on from the checkpoint"
        exit "$code"
    fi
    say "requeueing"
    # A controller too busy to answer squeue may miss this too.
    for _ in {1..3}; do
        if scontrol requeue "$job"; then exit "$code"; fi
        sleep 2
    done
    say "error: Slurm did not requeue the job; submit again to go on from the checkpoint"
    exit "$code"
}

shard() {
    local file=$folder/$SLURM_ARRAY_TASK_ID.json code=0
    read_grant
    mkdir -p "$folder"
    say "${*:3}, shard $SLURM_ARRAY_TASK_ID/$2, with ${granted[*]}"
    "$program" "${@:3}" --store "$1" --shard "$SLURM_ARRAY_TASK_ID/$2" "${granted[@]}" >"$file.part" || code=$?
    # With 1, verify found a fault, and the shard says which.
    if ((code <= 1)); then mv "$file.part" "$file"; else rm -f "$file.part"; fi
    exit "$code"
}

merge() {
    local name files code failed=0
    shopt -s nullglob
    for name in "${@:2}"; do
        files=("$1/$name"/*.json) code=0
        if ((${#files[@]})); then
            "$program" merge "${files[@]}" >"$folder/$name.txt" || code=$?
            "$program" merge --json "${files[@]}" >"$folder/$name.json" || code=$?
        else
            say "error: $name has no shards; the logs of the run and the array say why"
            code=2
        fi
        say "$name: exit code $code"
        case $name:$code in
        # A claim that does not hold, or is undecided, is a result.
        *:0 | equidistribution:[14] | claim:[14]) continue ;;
        verify:1) ;;
        *) rm -f "$folder/$name".{txt,json} ;;
        esac
        ((failed)) || failed=$code
    done
    exit "$failed"
}

compare() {
    read_grant
    "$program" compare "$1"/*.coldheap "${granted[@]}" --format csv >"$folder/compare.csv"
    "$program" compare "$1"/*.coldheap "${granted[@]}" --output "$folder/compare.svg" >"$folder/compare.txt"
}

program=$2 folder=$3
case $1 in
run) run run "$5" "$6" --store "$4" "${@:7}" ;;
games) run "games-$SLURM_ARRAY_TASK_ID" "$5" "$6" --dir "$4" --games "$7" --shard "$SLURM_ARRAY_TASK_ID/$8" "${@:9}" ;;
compare) compare "$4" ;;
shard) shard "${@:4}" ;;
merge) merge "${@:4}" ;;
*) say "error: there is no job '$1'; use submit.sh" && exit 2 ;;
esac
