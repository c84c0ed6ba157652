-- The yardstick for import: a `sacct -P` export (path in $EXPORT) into one typed, stored row per job.
SET preserve_insertion_order = false;
CREATE MACRO clock(t) AS CASE WHEN length(t) = 8 THEN t[1:2]::INT * 3600 + t[4:5]::INT * 60 + t[7:8]::INT
                              ELSE t[1:2]::INT * 60 + t[4:]::DOUBLE END;
CREATE MACRO seconds(t) AS CASE WHEN contains(t, '-')
    THEN split_part(t, '-', 1)::INT * 86400 + clock(split_part(t, '-', 2)) ELSE clock(t) END;
CREATE MACRO kib(t) AS t[:-2]::DOUBLE * CASE t[-1] WHEN 'K' THEN 1 WHEN 'M' THEN 1024 WHEN 'G' THEN 1048576 END;
CREATE MACRO tres(t, name) AS coalesce(try_cast(split_part(split_part(t, name || '=', 2), ',', 1) AS INT), 0);
CREATE VIEW export AS FROM read_csv(getenv('EXPORT'), delim = '|', quote = '', header = true, all_varchar = true);
CREATE TABLE job AS
WITH peak AS (SELECT split_part(JobIDRaw, '.', 1)::BIGINT AS id, max(kib(MaxRSS)) AS max_rss
              FROM export WHERE MaxRSS IS NOT NULL GROUP BY 1),
     head AS (SELECT JobIDRaw::BIGINT AS id, JobID, Cluster, "User", "Group", Account, "Partition", QOS,
                     split_part(State, ' ', 1) AS State, Reason, ExitCode, Submit::TIMESTAMP AS submit,
                     try_cast(Eligible AS TIMESTAMP) AS eligible, try_cast(Start AS TIMESTAMP) AS started,
                     try_cast("End" AS TIMESTAMP) AS ended, seconds(Elapsed) AS elapsed, seconds(Timelimit) AS time_limit,
                     NNodes::INT AS nodes, AllocCPUS::INT AS cpus, seconds(TotalCPU) AS cpu, kib(ReqMem) AS mem,
                     tres(AllocTRES, 'billing') AS billing, tres(AllocTRES, 'gres/gpu') AS gpus, NodeList, JobName
              FROM export WHERE NOT contains(JobIDRaw, '.'))
SELECT * FROM head LEFT JOIN peak USING (id);
CHECKPOINT;
