SELECT project FROM invoice_period_unlisted WHERE period = ?1;
