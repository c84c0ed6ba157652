UPDATE cluster SET name = ?2, named_by = ?3, named_in = ?4 WHERE id = ?1
