SELECT count(*) FROM reject WHERE status = 'open'
