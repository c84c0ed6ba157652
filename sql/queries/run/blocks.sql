-- Era -1 holds the runs without dates.
SELECT DISTINCT cluster, block FROM run_block WHERE (since < ?2 AND until >= ?1) OR era < 0 ORDER BY cluster, block
