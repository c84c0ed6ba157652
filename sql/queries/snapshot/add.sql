INSERT OR IGNORE INTO snapshot (cluster, kind, at, content, import) VALUES (?1, ?2, ?3, ?4, ?5)
