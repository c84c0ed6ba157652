DELETE FROM sample WHERE cluster = ?1 AND at = ?2;
