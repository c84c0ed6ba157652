UPDATE ledger SET time_zone = ?1
WHERE time_zone <> ?1 AND NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'import')
