-- For a payer whose invoice for period ?2 is written off, only what still stands on other invoices.
SELECT kind, payer, usage_from, usage_to, adjustment, project, cluster, queue, resource, doubt, reserved, one_off,
       reason, quantity, price, amount, qos, price_from, coalesce(dated, 0)
FROM settled_line
WHERE usage_from = ?1 AND kind = 'usage'
  AND NOT (written_off AND payer IN (SELECT payer FROM invoice WHERE period = ?2 AND cancels IS NOT NULL AND NOT rebill));
