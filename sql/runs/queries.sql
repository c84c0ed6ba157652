-- Runs, and the records that they share.

-- name: SQL_CATALOG_ADD_OUTCOME
INSERT INTO outcome (id, import, cluster, {outcome}) VALUES (?1, ?2, ?3, {outcome?})

-- name: SQL_CATALOG_ADD_OWNER
INSERT INTO owner (id, import, cluster, {owner}) VALUES (?1, ?2, ?3, {owner?})

-- name: SQL_CATALOG_ADD_SHAPE
INSERT INTO shape (id, import, cluster, {shape}) VALUES (?1, ?2, ?3, {shape?})

-- name: SQL_CATALOG_OUTCOMES
SELECT id, import, cluster, {outcome} FROM outcome ORDER BY id

-- name: SQL_CATALOG_OWNERS
SELECT id, import, cluster, {owner} FROM owner ORDER BY id

-- name: SQL_CATALOG_SHAPE_COUNT
SELECT coalesce(max(id), 0) FROM shape

-- name: SQL_CATALOG_SOME_SHAPES
SELECT id, import, cluster, {shape} FROM shape WHERE id > ?1 AND id <= ?2 ORDER BY id

-- name: SQL_OWNER_INDEX_READ
SELECT jobs FROM block_owners WHERE cluster = ?1 AND block = ?2

-- name: SQL_OWNER_INDEX_WRITE
INSERT OR REPLACE INTO block_owners VALUES (?1, ?2, ?3)

-- name: SQL_RUN_BLOCKS
-- Era -1 holds the runs without dates.
SELECT cluster, block, max(since) FROM run_block WHERE (since < ?2 AND until >= ?1) OR era < 0
GROUP BY cluster, block ORDER BY cluster, block

-- name: SQL_RUN_CHANGE_MARK
SELECT coalesce(max(id), 0) FROM run_change

-- name: SQL_RUN_CHANGED
INSERT INTO run_change (since, until) SELECT ?1, ?2 WHERE ?1 <= ?2

-- name: SQL_RUN_CHANGED_SINCE
SELECT count(*) FROM run_change WHERE id > ?1 AND since < ?3 AND (until > ?2 OR since >= ?2)

-- name: SQL_RUN_EXTENTS
SELECT cluster, min(since), max(until) FROM run_block WHERE until >= 0 GROUP BY cluster

-- name: SQL_RUN_INSERT
-- OR FAIL spares SQLite a statement journal; a failure rolls the whole import back anyway.
INSERT OR FAIL INTO run ({run}, {extra}) SELECT {run}, {extra} FROM new_runs

-- name: SQL_RUN_INSERT_PLAIN
-- The same for runs that have no Extra.
INSERT OR FAIL INTO run ({run}) SELECT {run} FROM new_runs

-- name: SQL_RUN_NEW_RUNS
CREATE TABLE new_runs ({run}, {extra})

-- name: SQL_RUN_OPEN_JOBS
SELECT DISTINCT job FROM run INDEXED BY run_unsettled WHERE (open OR task = -2) AND open AND cluster = ?1 ORDER BY job

-- name: SQL_RUN_OPEN_BLOCKS
SELECT DISTINCT cluster, job >> 12, 0 FROM run INDEXED BY run_unsettled
WHERE (open OR task = -2) AND open AND submit < ?2 AND coalesce(finish, ?1) >= ?1 ORDER BY 1, 2

-- name: SQL_RUN_OPEN_REACHING
SELECT DISTINCT job FROM run INDEXED BY run_unsettled
WHERE (open OR task = -2) AND open AND cluster = ?1 AND job BETWEEN ?2 AND ?3 AND coalesce(finish, ?4) >= ?4 ORDER BY job

-- name: SQL_RUN_RANGES
SELECT DISTINCT job FROM run INDEXED BY run_unsettled
WHERE (open OR task = -2) AND cluster = ?1 AND job BETWEEN ?2 AND ?3 AND task = -2

-- name: SQL_RUN_REACHING
SELECT job FROM run WHERE cluster = ?1 AND job BETWEEN ?2 AND ?3 AND (finish >= ?4 OR finish IS NULL)

-- name: SQL_RUN_READ
-- Hands each run from (job ?2, task ?3) to (job ?4, task ?5) to take_run(), which is three times as fast as returning
-- rows. A row is returned only for the few runs that have more.
SELECT {extra}
FROM run
WHERE cluster = ?1 AND (job, task, submit) >= (?2, ?3, ?7) AND (job, task, submit) < (?4, ?5, ?8)
  AND take_run(job, task, submit, owner, shape, outcome, eligible, start, finish, elapsed, cpu_micros, mem_used,
               CASE WHEN ?6 THEN name END, CASE WHEN ?6 THEN hosts END)
ORDER BY job, task, submit, pass

-- name: SQL_RUN_REMOVE
INSERT INTO run_before SELECT ?6, ?7, * FROM run
WHERE (cluster, job, task, submit, pass) = (?1, ?2, ?3, ?4, ?5) AND import <> ?6;
DELETE FROM run WHERE (cluster, job, task, submit, pass) = (?1, ?2, ?3, ?4, ?5);

-- name: SQL_RUN_RESTORE
-- Puts back the runs that import ?1 changed: all of them or, given ?2, those that it disputed with an export made
-- after ?2. Returns how many.
CREATE TEMP TABLE IF NOT EXISTS restored (id INTEGER PRIMARY KEY);
DELETE FROM restored;
INSERT INTO restored SELECT rowid FROM run_before
WHERE changed_by = ?1 AND (?2 IS NULL OR (disputed AND (SELECT latest_time FROM import WHERE id = import) > ?2));
DELETE FROM run WHERE (cluster, job, task, submit, pass) IN
    (SELECT cluster, job, task, submit, pass FROM run_before WHERE rowid IN restored);
INSERT OR IGNORE INTO summary_stale
SELECT min(submit, coalesce(start, finish)) / 3600, max(finish, coalesce(start, 0)) / 3600
FROM run_before WHERE rowid IN restored;
INSERT OR REPLACE INTO run ({run}, {extra})
SELECT {run}, {extra}
FROM run_before WHERE rowid IN restored;
DELETE FROM run_before WHERE rowid IN restored;
SELECT count(*) FROM restored;

-- name: SQL_RUN_SEEN
-- The runs that import ?1 left waiting were still waiting at ?2.
UPDATE run INDEXED BY run_unsettled SET finish = max(finish, ?2)
WHERE (open OR task = -2) AND open AND import = ?1 AND start IS NULL AND finish IS NOT NULL;
UPDATE run_block SET until = max(until, ?2)
WHERE (cluster, block, era) IN (SELECT cluster, job >> 12, submit >> 22 FROM run INDEXED BY run_unsettled
                                WHERE (open OR task = -2) AND open AND import = ?1 AND start IS NULL
                                  AND finish IS NOT NULL);

-- name: SQL_RUN_STARTED_COMPONENTS
-- The waiting runs among jobs ?2 to ?3 that are also there as a component of their own job, or of the one before.
SELECT job, submit, import FROM run AS waiting INDEXED BY run_unsettled
WHERE (open OR task = -2) AND open AND cluster = ?1 AND job BETWEEN ?2 AND ?3 AND task = -1 AND start IS NULL
  AND EXISTS (SELECT 1 FROM run
              WHERE cluster = ?1
                AND job IN (waiting.job, (SELECT max(job) FROM run WHERE cluster = ?1 AND job < waiting.job))
                AND task <= -3 AND task = -3 - (waiting.job - job) AND submit = waiting.submit)

-- name: SQL_RUN_WIDEN_BLOCK
INSERT INTO run_block VALUES (?1, ?2, ?3, ?4, ?5)
ON CONFLICT (cluster, block, era) DO UPDATE SET since = min(since, ?4), until = max(until, ?5);
INSERT OR IGNORE INTO import_block VALUES (?6, ?1, ?2);
