INSERT INTO invoice_line (invoice, kind, payer, usage_from, usage_to, adjustment, project, cluster, queue, resource,
                          doubt, reserved, one_off, reason, quantity, price, amount, qos, price_from, hours, dated)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20,
        nullif(?21, 0));
