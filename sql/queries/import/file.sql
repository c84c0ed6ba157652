SELECT file FROM import WHERE id = ?1
