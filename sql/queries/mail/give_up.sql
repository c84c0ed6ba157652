UPDATE mail_delivery SET state = 'failed', problem = 'uncertain, and sent again'
WHERE kind = ?1 AND state = 'sending' AND period_to > ?4 AND period_from < ?5
  AND (address = ?2 OR id IN (SELECT delivery FROM mail_login WHERE login = ?3));
