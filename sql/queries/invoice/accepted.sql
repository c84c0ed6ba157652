SELECT kind, detail, login FROM invoice_period_accepted WHERE period = ?1 ORDER BY rowid;
