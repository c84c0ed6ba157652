SELECT at, content FROM snapshot WHERE cluster = ?1 AND kind = ?2 ORDER BY at, id
