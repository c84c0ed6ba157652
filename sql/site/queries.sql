-- Snapshots of a cluster's configuration.

-- name: SQL_SHARES_INSERT
INSERT INTO share_row VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10);

-- name: SQL_SHARES_LISTINGS
-- The share trees of cluster ?1 or, if ?2 is 1, what sshare printed for it.
SELECT at, content, id
FROM snapshot
WHERE cluster = ?1 AND CASE ?2 WHEN 1 THEN kind = 'sshare' ELSE kind IN ('shares', 'any_shares') END
ORDER BY at, rowid;

-- name: SQL_SHARES_ROWS
SELECT account, parent, user, partition_name, shares, raw_usage, effective_usage, fairshare, fairshare_used
FROM share_row
WHERE content = ?1
ORDER BY id;

-- name: SQL_SITE_FACTS
SELECT topic, subject, property, text, number FROM site_fact WHERE content = ?1 AND topic = ?2 ORDER BY id;

-- name: SQL_SITE_INSERT
INSERT INTO site_fact (content, topic, subject, property, text, number) VALUES (?1, ?2, ?3, ?4, ?5, ?6);

-- name: SQL_SITE_CONTENTS
-- Each content that says something on topic ?2, with when cluster ?1 first and last had it, in order of the first.
SELECT id,
       (SELECT min(at) FROM snapshot WHERE content = snapshot_content.id AND cluster = ?1) AS earliest,
       (SELECT max(at) FROM snapshot WHERE content = snapshot_content.id AND cluster = ?1)
FROM snapshot_content
WHERE EXISTS (SELECT 1 FROM site_fact WHERE site_fact.content = snapshot_content.id AND topic = ?2)
  AND earliest IS NOT NULL
ORDER BY earliest;

-- name: SQL_SITE_LISTINGS
-- The snapshots of cluster ?1 with content ?2: those up to the first after time ?3, and those at time ?4.
SELECT at, content, id
FROM snapshot INDEXED BY snapshot_of_content
WHERE content = ?2 AND cluster = ?1 AND +at < ?4
  AND at <= coalesce((SELECT min(at) FROM snapshot WHERE content = ?2 AND cluster = ?1 AND at > ?3), ?4)
UNION ALL
SELECT at, content, id FROM snapshot WHERE content = ?2 AND cluster = ?1 AND at = ?4;

-- name: SQL_SNAPSHOT_ADD
INSERT OR IGNORE INTO snapshot (cluster, kind, at, content, import) VALUES (?1, ?2, ?3, ?4, ?5)

-- name: SQL_SNAPSHOT_ADD_CONTENT
INSERT INTO snapshot_content (digest, import) VALUES (?1, ?2)

-- name: SQL_SNAPSHOT_FIND_CONTENT
SELECT id FROM snapshot_content WHERE digest = ?1
