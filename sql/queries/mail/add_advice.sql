INSERT INTO mail_advice (delivery, cluster, login, queue, name, finding, suggested, requested, jobs, peak_running,
                         batch_jobs, batch_seconds, failed_share)
SELECT ?1, id, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13 FROM cluster WHERE name = ?2;
