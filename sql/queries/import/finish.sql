-- Only the latest 50 imports can be taken back, so that what they replaced does not pile up.
UPDATE import SET latest_time = ?2 WHERE id = ?1;
UPDATE import SET undoable = 0 WHERE id BETWEEN ?1 - 1000 AND ?1 - 50 AND undoable;
DELETE FROM run_before WHERE changed_by <= ?1 - 50;
