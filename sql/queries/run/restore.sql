-- Puts back the runs that import ?1 changed: all of them or, given ?2, those that it disputed with an export made
-- after ?2. Returns how many.
CREATE TEMP TABLE IF NOT EXISTS restored (id INTEGER PRIMARY KEY);
DELETE FROM restored;
INSERT INTO restored SELECT rowid FROM run_before
WHERE changed_by = ?1 AND (?2 IS NULL OR (disputed AND (SELECT latest_time FROM import WHERE id = import) > ?2));
INSERT OR REPLACE INTO run
SELECT cluster, job, task, submit, pass, owner, shape, outcome, eligible, start, finish, elapsed, cpu_micros, mem_used,
       import, open, name, hosts, tasks, held_seconds, ineligible_seconds, cpu_peak_milli, gpu_busy_milli,
       mem_side_by_side
FROM run_before WHERE rowid IN restored;
DELETE FROM run_before WHERE rowid IN restored;
SELECT count(*) FROM restored;
