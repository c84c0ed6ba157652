SELECT cluster, project, payer, discount, billable FROM invoice_period_project WHERE period = ?1 ORDER BY rowid;
