SELECT job, task, reason FROM sample_addition WHERE import = ?1 AND cluster = ?2 AND at = ?3;
