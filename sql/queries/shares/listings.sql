-- The share trees of cluster ?1 or, if ?2 is 1, what sshare printed for it.
SELECT at, content
FROM snapshot
WHERE cluster = ?1 AND CASE ?2 WHEN 1 THEN kind = 'sshare' ELSE kind IN ('shares', 'any_shares') END
ORDER BY at, rowid;
