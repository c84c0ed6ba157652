SELECT account, parent, user, partition_name, shares, raw_usage, effective_usage, fairshare, fairshare_used
FROM share_row
WHERE content = ?1
ORDER BY id;
