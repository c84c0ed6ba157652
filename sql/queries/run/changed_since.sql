SELECT count(*) FROM run_change WHERE id > ?1 AND since < ?3 AND (until > ?2 OR since >= ?2)
