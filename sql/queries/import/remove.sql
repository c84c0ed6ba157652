DELETE FROM run_block;
INSERT INTO run_block
SELECT cluster, job >> 12, submit >> 22, min(min(submit, coalesce(start, finish))),
       max(max(finish, coalesce(start, submit) + 1)) FROM run GROUP BY 1, 2, 3;
DELETE FROM owner WHERE import = ?1;
DELETE FROM shape WHERE import = ?1;
DELETE FROM outcome WHERE import = ?1;
DELETE FROM snapshot WHERE import = ?1;
DELETE FROM snapshot_content WHERE import = ?1;
UPDATE reject SET status = 'open', read_in = NULL WHERE read_in = ?1;
UPDATE cluster SET name = scheduler, named_by = 0, named_in = NULL WHERE named_in = ?1;
DELETE FROM cluster WHERE import = ?1;
DELETE FROM import WHERE id = ?1;
