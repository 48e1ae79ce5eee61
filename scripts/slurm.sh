#!/usr/bin/env bash
# Runs a command beside a Slurm cluster of one node: scripts/slurm.sh npx vitest run test/running/run-on-slurm.test.ts
# It needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. The cluster and the command share
# a network namespace that has only loopback, so neither can reach, or be reached by, anything else.
set -euo pipefail

if [ "${1:-}" != --inside ]; then exec unshare --net bash "$0" --inside "$@"; fi
shift

ip link set lo up
# Slurm resolves no address on a machine whose only one is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

folder=$(mktemp -d)
daemons=()
stop() {
  # Jobs first: they would outlive the daemons.
  timeout 30 bash -c 'scancel --me; while [ -n "$(squeue --noheader)" ]; do sleep 0.2; done' || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$folder"
}
mkdir "$folder/state" "$folder/spool"
head -c 128 /dev/urandom >"$folder/munge.key"
chmod 600 "$folder/munge.key"

export SLURM_CONF=$folder/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=threadwise
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
PartitionName=main Nodes=node Default=YES GraceTime=120
PartitionName=urgent Nodes=node PriorityTier=2
CONF
trap stop EXIT

await() {
  timeout 60 bash -c "until $1; do sleep 0.2; done" || { cat "$folder/log" >&2 && exit 1; }
}
munged --foreground --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
  --pid-file="$folder/munged.pid" --seed-file="$folder/munged.seed" >>"$folder/log" 2>&1 &
daemons+=($!)
export folder
await '[ -S "$folder/munge.socket" ]'
slurmctld -D >>"$folder/log" 2>&1 &
daemons+=($!)
slurmd -D -N node >>"$folder/log" 2>&1 &
daemons+=($!)
await '[ "$(sinfo --noheader --partition=main --format=%T 2>/dev/null)" = idle ]'

# The tests submit jobs only where this is set, and so never to a real cluster.
THREADWISE_TEST_SLURM=$SLURM_CONF "$@"
