-- OR FAIL spares SQLite a statement journal; a failure rolls the whole import back anyway.
INSERT OR FAIL INTO run SELECT * FROM new_runs
