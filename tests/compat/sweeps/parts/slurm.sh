#!/bin/bash
# Runs a folder of polycover jobs (script version 2):  sbatch [OPTIONS] slurm.sh [FOLDER]
# Give FOLDER if the folder has moved, and set POLYCOVER if the program has.
# It is safe to submit again: finished jobs are skipped, and the others resume.
# Outside Slurm, it runs the jobs one after another.
#SBATCH --job-name=polycover
#SBATCH --array=0-1
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@60

# Either way of stopping lets the job save first.
stopped='' worker='' timer=''
stop() {
    stopped=${stopped:-$1}
    [ -z "$worker" ] || kill -TERM "$worker" 2>/dev/null
}
trap 'stop cancelled' TERM INT HUP
trap 'stop late' USR2
trap '[ -z "$timer" ] || kill "$timer" 2>/dev/null' EXIT

# USR1 comes one to two minutes before the time limit, which for a short limit is at once. So the work goes on
# until a minute is left, or a quarter of the limit if that is less.
self=${SLURM_ARRAY_JOB_ID:+${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID}
self=${self:-$SLURM_JOB_ID}
warned() {
    local left=0 margin minutes seconds
    if [ -n "$SLURM_JOB_END_TIME" ]; then
        left=$((SLURM_JOB_END_TIME - $(date +%s)))
    elif IFS=: read -r minutes seconds < <(squeue --noheader --jobs "$self" --format %L 2>/dev/null) &&
        [[ $minutes$seconds =~ ^[0-9]+$ ]]; then
        left=$((60 * 10#$minutes + 10#$seconds))
    fi
    margin=$(((SECONDS + left) / 4 < 60 ? (SECONDS + left) / 4 : 60))
    if ((left <= margin || left > 120)); then
        stop late
    elif [ -z "$timer" ]; then
        (sleep $((left - margin)) && kill -USR2 $$) >/dev/null 2>&1 &
        timer=$!
    fi
}
trap warned USR1

folder='/data/parts'
polycover='/usr/local/bin/polycover'
folder=${1:-$folder}
polycover=${POLYCOVER:-$polycover}

# Slurm gives memory in megabytes, and 0 for a whole node. Some is kept back for this shell and for saves.
limits=()
cpus=${SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}
megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * ${SLURM_CPUS_ON_NODE:-${cpus:-1}}))}
[ -z "$cpus" ] || limits+=(--threads "$((cpus < 1024 ? cpus : 1024))")
((megabytes < 2)) || limits+=(--memory-limit "$((megabytes * 4 / 5))M")

# The tasks of a range, such as --array=0-9 or 1-99:2, deal all jobs out among themselves. Those of a list, such as
# --array=3,7,8, run the jobs that they would in the whole array.
first=${SLURM_ARRAY_TASK_ID:-0}
stride=${SLURM_ARRAY_TASK_ID:+2}
count=${SLURM_ARRAY_TASK_COUNT:-0}
step=$((${SLURM_ARRAY_TASK_STEP:-1} > 0 ? ${SLURM_ARRAY_TASK_STEP:-1} : 1))
least=${SLURM_ARRAY_TASK_MIN:-0}
if ((count > 0 && ${SLURM_ARRAY_TASK_MAX:-$((count - 1))} - least == (count - 1) * step)); then
    first=$(((first - least) / step))
    stride=$count
fi

for ((job = first; job < 2; job += ${stride:-1})); do
    status=143
    if [ -z "$stopped" ]; then
        "$polycover" work --job "$job" "${limits[@]}" -- "$folder" &
        worker=$!
        [ -z "$stopped" ] || kill -TERM "$worker"
        # A trap ends `wait` early, and the second one gets the job's own status.
        while kill -0 "$worker" 2>/dev/null; do wait "$worker"; done
        wait "$worker"
        status=$?
    fi
    if [ "$status" != 0 ]; then
        [ "$stopped" != late ] || scontrol requeue "$self"
        exit "$status"
    fi
done
