-- The runs that import ?1 left waiting were still waiting at ?2.
UPDATE run INDEXED BY run_unsettled SET finish = max(finish, ?2)
WHERE (open OR task = -2) AND open AND import = ?1 AND start IS NULL AND finish IS NOT NULL;
UPDATE run_block SET until = max(until, ?2)
WHERE (cluster, block, era) IN (SELECT cluster, job >> 12, submit >> 22 FROM run INDEXED BY run_unsettled
                                WHERE (open OR task = -2) AND open AND import = ?1 AND start IS NULL
                                  AND finish IS NOT NULL);
