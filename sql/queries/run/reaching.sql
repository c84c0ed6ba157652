SELECT job FROM run WHERE cluster = ?1 AND job BETWEEN ?2 AND ?3 AND (finish >= ?4 OR finish IS NULL)
