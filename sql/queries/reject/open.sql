SELECT reject.id, file, line, time_zone, cluster, CAST(header || record AS BLOB), imported_at
FROM reject JOIN import ON import.id = reject.import
WHERE status = 'open' AND reject.id = coalesce(?1, reject.id) ORDER BY reject.id
