SELECT payer FROM invoice WHERE period = ?1 AND cancels IS NOT NULL AND NOT rebill;
