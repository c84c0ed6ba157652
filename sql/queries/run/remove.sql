INSERT INTO run_before SELECT ?6, ?7, * FROM run
WHERE (cluster, job, task, submit, pass) = (?1, ?2, ?3, ?4, ?5) AND import <> ?6;
DELETE FROM run WHERE (cluster, job, task, submit, pass) = (?1, ?2, ?3, ?4, ?5);
