INSERT INTO invoice_period_project (period, cluster, project, payer, discount, billable) VALUES (?1, ?2, ?3, ?4, ?5, ?6);
