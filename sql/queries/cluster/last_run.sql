SELECT job, task FROM run WHERE cluster = ?1 ORDER BY job DESC, task DESC LIMIT 1
