SELECT id, file, line, cause, record FROM rejected_rows WHERE status = 'open' ORDER BY id
