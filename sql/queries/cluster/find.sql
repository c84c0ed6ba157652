SELECT id FROM cluster WHERE name = ?1
