INSERT INTO run_change (since, until)
SELECT min(start), max(finish) FROM (SELECT start, finish FROM run WHERE import = ?1
                                     UNION ALL SELECT start, finish FROM run_before WHERE changed_by = ?1)
WHERE start IS NOT NULL GROUP BY NULL;
DELETE FROM run WHERE import = ?1;
