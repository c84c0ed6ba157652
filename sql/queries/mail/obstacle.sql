-- What stands in the way of a message of kind ?1 to address ?2 or login ?3, on the period from ?4 to ?5, with a
-- cooldown that reaches back to ?6: the values of Obstacle in sql/deliveries.h. A message on most of that period counts
-- as one on the period.
SELECT coalesce(max(CASE
           WHEN 2 * (min(period_to, ?5) - max(period_from, ?4)) > ?5 - ?4 THEN CASE state WHEN 'sent' THEN 3 ELSE 2 END
           WHEN at > ?6 THEN 1
       END), 0)
FROM mail_delivery
WHERE kind = ?1 AND state <> 'failed'
  AND (address = ?2 OR id IN (SELECT delivery FROM mail_login WHERE login = ?3));
