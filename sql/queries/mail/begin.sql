INSERT INTO mail_delivery (kind, address, period_from, period_to, state, at, message_id)
VALUES (?1, ?2, ?3, ?4, 'sending', ?5, ?6);
