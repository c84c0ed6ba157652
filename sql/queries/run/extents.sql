SELECT cluster, min(since), max(until) FROM run_block WHERE until >= 0 GROUP BY cluster
