INSERT INTO invoice_period_accepted (period, kind, detail, login) VALUES (?1, ?2, ?3, ?4);
