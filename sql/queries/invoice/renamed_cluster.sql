SELECT cluster.name
FROM cluster_alias
JOIN cluster ON cluster.id = cluster_alias.cluster
WHERE cluster_alias.name = ?1 AND ?1 NOT IN (SELECT name FROM cluster);
