SELECT resource, cluster, queue, qos, project, valid_from, price, line FROM invoice_period_rate WHERE period = ?1;
