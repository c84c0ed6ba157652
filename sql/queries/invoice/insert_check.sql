DELETE FROM invoice_period_check WHERE period = ?1;
INSERT INTO invoice_period_check (period, run_change, basis) SELECT ?1, ?2, ?3 WHERE ?2 IS NOT NULL;
