-- The samples that import ?1 made or added to, the latest first.
SELECT cluster, at, 1 AS made FROM sample WHERE import = ?1
UNION
SELECT cluster, at, 0 FROM sample_addition WHERE import = ?1
ORDER BY at DESC, made;
