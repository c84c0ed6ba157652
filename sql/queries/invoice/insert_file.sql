INSERT INTO invoice_file (period, credit_note, name, part, gzip) VALUES (?1, ?2, ?3, ?4, ?5);
