INSERT INTO invoice_period_unlisted (period, project) VALUES (?1, ?2);
