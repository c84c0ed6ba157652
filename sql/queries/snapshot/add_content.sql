INSERT INTO snapshot_content (digest, import) VALUES (?1, ?2)
