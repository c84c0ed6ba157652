SELECT DISTINCT job FROM run INDEXED BY run_unsettled WHERE (open OR task = -2) AND open AND cluster = ?1 ORDER BY job
