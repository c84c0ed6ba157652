CREATE TABLE new_runs (
    job, task, submit, pass, owner, shape, outcome, eligible, start, finish, elapsed, cpu_micros, mem_used,
    open, name, hosts, tasks, held_seconds, ineligible_seconds, cpu_peak_milli, gpu_busy_milli, mem_side_by_side
)
