SELECT name, gzip FROM invoice_file WHERE period = ?1 AND credit_note IS ?2 ORDER BY name, part;
