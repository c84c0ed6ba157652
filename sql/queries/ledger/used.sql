SELECT count(*) FROM sqlite_sequence WHERE name = 'import'
