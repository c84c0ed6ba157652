-- For each login, the findings of the last message that had any, of those delivered on periods that ended by ?1.
SELECT cluster.name, login, queue, advice.name, finding, period_from, period_to, suggested, requested, jobs,
       peak_running, batch_jobs, batch_seconds, failed_share
FROM mail_advice AS advice
JOIN mail_delivery ON mail_delivery.id = advice.delivery
JOIN cluster ON cluster.id = advice.cluster
WHERE advice.delivery = (
    SELECT id FROM mail_delivery JOIN mail_advice AS other ON other.delivery = mail_delivery.id
    WHERE other.login = advice.login AND state = 'sent' AND period_to <= ?1
    ORDER BY period_to DESC, id DESC LIMIT 1)
ORDER BY advice.rowid;
