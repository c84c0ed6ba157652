SELECT coalesce((SELECT id FROM cluster WHERE name = ?1), (SELECT cluster FROM cluster_alias WHERE name = ?1))
