-- The views that docs/sql.md promises. They restate the counting rules for the sqlite3 shell; a test holds them to the
-- program's own figures.

CREATE VIEW runs AS
SELECT cluster.name AS cluster,
       run.job || CASE
           WHEN run.task = -1 THEN ''
           WHEN run.task <= -3 THEN '+' || (-3 - run.task)
           WHEN cluster.scheduler = 'lsf' THEN '[' || coalesce(run.tasks, run.task) || ']'
           ELSE '_' || coalesce('[' || run.tasks || ']', run.task) END AS job_id,
       run.name AS name, user, project, queue, qos, state, reason, run.submit AS submit, eligible, start,
       CASE WHEN NOT open THEN finish END AS finish,
       max(0, coalesce(start, finish) - max(run.submit, coalesce((
           SELECT max(earlier.finish) FROM run AS earlier
           WHERE (earlier.cluster, earlier.job, earlier.task) = (run.cluster, run.job, run.task) AND run.task <> -2
             AND (earlier.submit, earlier.pass) < (run.submit, run.pass)), 0))) AS wait_seconds,
       cpus, nodes, gpus, billing, resources, time_limit AS time_limit_seconds, elapsed AS elapsed_seconds,
       coalesce(cpus * elapsed, 0) AS alloc_cpu_seconds,
       CASE WHEN NOT open AND start IS NOT NULL AND state <> 'NODE_FAIL'
                 AND cpu_micros / 1e6 <= (cpus + 1024) * (elapsed + 1)
            THEN cpu_micros / 1e6 END AS cpu_seconds,
       mem_bytes AS mem_allocated_bytes, mem_used AS mem_used_bytes, hosts
FROM run
JOIN cluster ON cluster.id = run.cluster
JOIN owner ON owner.id = run.owner
JOIN shape ON shape.id = run.shape
JOIN outcome ON outcome.id = run.outcome;

CREATE VIEW usage_totals AS
SELECT cluster, user, project, queue, count(*) AS jobs,
       total(alloc_cpu_seconds) / 3600 AS alloc_cpu_hours,
       sum(cpu_seconds) / 3600 AS used_cpu_hours,
       sum(cpu_seconds) / total(CASE WHEN cpu_seconds IS NOT NULL THEN alloc_cpu_seconds END) AS cpu_efficiency,
       sum(gpus * elapsed_seconds) / 3600.0 AS gpu_hours
FROM runs WHERE start IS NOT NULL GROUP BY cluster, user, project, queue;

CREATE VIEW rejected_rows AS
SELECT reject.id AS id, file, line, status, cause, CAST(record AS TEXT) AS record
FROM reject JOIN import ON import.id = reject.import;
