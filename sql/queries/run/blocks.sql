-- Era -1 holds the runs without dates.
SELECT cluster, block, max(since) FROM run_block WHERE (since < ?2 AND until >= ?1) OR era < 0
GROUP BY cluster, block ORDER BY cluster, block
