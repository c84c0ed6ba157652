INSERT OR REPLACE INTO cluster_alias SELECT name, id FROM cluster WHERE id = ?1 AND named_by;
UPDATE cluster SET name = ?2, named_by = max(named_by, 1), named_in = NULL WHERE id = ?1;
