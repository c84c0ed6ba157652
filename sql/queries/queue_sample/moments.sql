SELECT at FROM sample WHERE cluster = ?1 ORDER BY at;
