SELECT id FROM cluster WHERE name = ?1 OR exported_as = ?1 ORDER BY name = ?1 DESC LIMIT 1
