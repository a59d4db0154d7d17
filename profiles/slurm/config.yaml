# Use with `--profile profiles/slurm`, after `pip install snakemake-executor-plugin-slurm`.
executor: slurm
jobs: 100
latency-wait: 60

# Add what your cluster asks for:
# default-resources:
#   slurm_account: mine
#   slurm_partition: short

set-threads:
  generate: 2
  fit_batch: 2
  evaluate_batch: 2
  simulate_batch: 2
  aggregate: 1
  figures: 4
  report: 1

# Memory in MB and time in minutes.
set-resources:
  generate: {mem_mb: 4000, runtime: 60}
  fit_batch: {mem_mb: 4000, runtime: 240}
  evaluate_batch: {mem_mb: 4000, runtime: 240}
  simulate_batch: {mem_mb: 4000, runtime: 240}
  aggregate: {mem_mb: 4000, runtime: 60}
  figures: {mem_mb: 4000, runtime: 60}
  report: {mem_mb: 2000, runtime: 30}
