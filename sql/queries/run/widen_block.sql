INSERT INTO run_block VALUES (?1, ?2, ?3, ?4, ?5)
ON CONFLICT (cluster, block, era) DO UPDATE SET since = min(since, ?4), until = max(until, ?5)
