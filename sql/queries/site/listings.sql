-- The snapshots of cluster ?1 that say something on topic ?2.
SELECT at, content
FROM snapshot
WHERE cluster = ?1 AND kind = 'site'
  AND EXISTS (SELECT 1 FROM site_fact WHERE site_fact.content = snapshot.content AND topic = ?2)
ORDER BY at, rowid;
