UPDATE mail_delivery SET state = CASE WHEN ?2 IS NULL THEN 'sent' ELSE 'failed' END, problem = ?2 WHERE id = ?1;
