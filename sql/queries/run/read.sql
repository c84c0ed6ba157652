-- Hands each run from (job ?2, task ?3) to (job ?4, task ?5) to take_run(), which is three times as fast as returning
-- rows. A row is returned only for the few runs that have more.
SELECT tasks, held_seconds, ineligible_seconds, cpu_peak_milli, gpu_busy_milli, mem_side_by_side
FROM run
WHERE cluster = ?1 AND (job, task) >= (?2, ?3) AND (job, task) <= (?4, ?5)
  AND take_run(job, task, submit, owner, shape, outcome, eligible, start, finish, elapsed, cpu_micros, mem_used,
               CASE WHEN ?6 THEN name END, CASE WHEN ?6 THEN hosts END)
ORDER BY job, task, submit, pass
