-- The yardstick for analysis: November 2026 per user, per project and per pending reason, as CSV in the current folder.
CREATE TEMP VIEW month AS
SELECT *, greatest(0, epoch(least(ended, '2026-12-01')) - epoch(greatest(started, '2026-11-01'))) AS inside
FROM job WHERE started < '2026-12-01' AND ended > '2026-11-01';
CREATE TEMP MACRO summary(key) AS TABLE
SELECT COLUMNS(lambda c: c = key), count(*) AS jobs, sum(inside * cpus) / 3600 AS cpu_hours, sum(inside * gpus) / 3600 AS gpu_hours,
       sum(inside * billing) / 3600 AS billing_hours, sum(cpu * inside / elapsed) / sum(inside * cpus) AS cpu_efficiency,
       sum(max_rss * inside) / sum(mem * inside) AS mem_efficiency,
       quantile_cont(epoch(started) - epoch(eligible), [0.5, 0.95]) AS wait
FROM month GROUP BY ALL ORDER BY 1;
COPY (FROM summary('User')) TO 'users.csv';
COPY (FROM summary('Account')) TO 'projects.csv';
COPY (SELECT "User", Account, Reason, count(*) AS jobs, sum(epoch(started) - epoch(submit)) / 3600 AS wait_hours
      FROM month GROUP BY ALL ORDER BY ALL) TO 'pending.csv';
