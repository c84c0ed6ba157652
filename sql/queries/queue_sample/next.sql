-- The first sample of cluster ?1 at or after ?2.
SELECT min(at) FROM sample WHERE cluster = ?1 AND at >= ?2;
