-- The intervals of cluster ?1 that hold some time from ?2 to ?3, both included.
SELECT job, task, reason, since, until FROM sample_interval WHERE cluster = ?1 AND until > ?2 AND since <= ?3;
