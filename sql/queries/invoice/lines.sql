SELECT kind, payer, usage_from, usage_to, adjustment, project, cluster, queue, resource, doubt, reserved, one_off,
       reason, quantity, price, amount, qos, price_from, coalesce(dated, 0)
FROM invoice_line
WHERE invoice = ?1
ORDER BY id;
