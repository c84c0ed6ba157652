INSERT OR IGNORE INTO sample_reason (text) VALUES (?1);
SELECT id FROM sample_reason WHERE text = ?1;
