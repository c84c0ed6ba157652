-- A task of -1 is bound as NULL.
INSERT OR REPLACE INTO sample_interval (cluster, job, task, reason, since, until)
VALUES (?1, ?2, coalesce(?3, -1), ?4, ?5, ?6);
