SELECT coalesce(max(id), 0) FROM run_change
