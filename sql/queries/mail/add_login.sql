INSERT INTO mail_login (delivery, login) VALUES (?1, ?2);
