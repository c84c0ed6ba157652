INSERT INTO invoice_period_rate (period, resource, cluster, queue, qos, project, valid_from, price, line)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9);
