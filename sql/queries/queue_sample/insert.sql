INSERT INTO sample (cluster, at, import) VALUES (?1, ?2, ?3);
