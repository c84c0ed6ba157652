SELECT DISTINCT job FROM run INDEXED BY run_unsettled
WHERE (open OR task = -2) AND cluster = ?1 AND job BETWEEN ?2 AND ?3 AND task = -2
