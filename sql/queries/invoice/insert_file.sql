INSERT INTO invoice_file (period, credit_note, name, gzip) VALUES (?1, ?2, ?3, ?4);
