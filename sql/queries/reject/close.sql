UPDATE reject SET status = ?2, read_in = CASE WHEN ?2 = 'read' THEN (SELECT max(id) FROM import) END WHERE id = ?1
