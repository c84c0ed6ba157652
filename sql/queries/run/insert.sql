-- ?1 is the cluster and ?2 the import.
-- OR FAIL spares SQLite a statement journal; a failure rolls the whole import back anyway.
INSERT OR FAIL INTO run
SELECT ?1, job, task, submit, pass, owner, shape, outcome, eligible, start, finish, elapsed, cpu_micros, mem_used, ?2,
       open, name, hosts, tasks, held_seconds, ineligible_seconds, cpu_peak_milli, gpu_busy_milli, mem_side_by_side
FROM new_runs
