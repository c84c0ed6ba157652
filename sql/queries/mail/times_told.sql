-- The messages with advice that each login has had, on periods that ended by ?1.
SELECT login, count(DISTINCT delivery)
FROM mail_advice JOIN mail_delivery ON mail_delivery.id = delivery
WHERE state = 'sent' AND period_to <= ?1
GROUP BY login;
