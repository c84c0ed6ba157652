INSERT OR IGNORE INTO reject (import, line, cause, header, record, digest) VALUES (?1, ?2, ?3, ?4, ?5, ?6);
SELECT status = 'open' FROM reject WHERE digest = ?6;
