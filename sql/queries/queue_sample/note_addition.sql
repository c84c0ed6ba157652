INSERT INTO sample_addition (cluster, job, task, reason, at, import) VALUES (?1, ?2, coalesce(?3, -1), ?4, ?5, ?6);
