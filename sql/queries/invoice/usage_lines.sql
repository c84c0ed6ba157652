SELECT kind, payer, usage_from, usage_to, adjustment, project, cluster, queue, resource, doubt, reserved, one_off,
       reason, quantity, price, amount, qos, price_from
FROM settled_line
WHERE usage_from = ?1 AND kind = 'usage';
