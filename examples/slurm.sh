#!/usr/bin/env bash
# Runs a campaign as a Slurm job array, and then a job that merges the shards into OUT/report.
#
#   examples/slurm.sh SHARDS OUT [options of `lanediff fuzz`]
#
# CPUS      cores for each shard (1)
# SEED      the seed (drawn once, and kept in OUT/seed)
# ONLY      the shards to run, such as 1,3, when those are missing or unfinished (all)
# LANEDIFF  the command (lanediff)
#
# sbatch reads its own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -euo pipefail

# Slurm runs a copy of this script for each job, with the job's command after `--run`.
if [ "${1-}" = --run ]; then
  shift
  if [ -n "${LANEDIFF_SHARDS-}" ]; then
    set -- "$@" --shard "$SLURM_ARRAY_TASK_ID/$LANEDIFF_SHARDS" --jobs "$SLURM_CPUS_PER_TASK"
  fi
  exec "$@"
fi

if [ $# -lt 2 ] || ! [[ $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 SHARDS OUT [options of lanediff fuzz]" >&2
  exit 2
fi
shards=$1 out=$2
shift 2
lanediff=$(command -v "${LANEDIFF:-lanediff}") || {
  echo "$0: cannot find ${LANEDIFF:-lanediff}; set LANEDIFF" >&2
  exit 2
}

mkdir -p -- "$out/shards" "$out/logs"
[ -s "$out/seed" ] || echo "${SEED:-$((RANDOM << 15 | RANDOM))}" >"$out/seed"
seed=${SEED:-$(<"$out/seed")}
logs=${out//%/%%}/logs

# A shard finishes its report on SIGTERM, and resumes when it is requeued.
array=$(LANEDIFF_SHARDS=$shards sbatch --parsable --export=ALL --job-name=lanediff \
  --array="${ONLY:-0-$((shards - 1))}" --cpus-per-task="${CPUS:-1}" --requeue --signal=B:TERM@30 \
  --output="$logs/shard-%a.log" --open-mode=append \
  "$0" --run "$lanediff" fuzz "$@" --seed "$seed" --out "$out/shards")

# After any end, for a shard with findings exits 1, and one that is lost must be named.
merge=$(sbatch --parsable --job-name=lanediff-report --dependency="afterany:${array%%;*}" \
  --output="$logs/report.log" \
  "$0" --run "$lanediff" report "$out/shards" --out "$out/report")

echo "Seed $seed: the shards are job ${array%%;*}. Job ${merge%%;*} writes $out/report/index.html."
