SELECT amount
FROM invoice_line
WHERE payer = ?1 AND coalesce(dated, usage_from) < ?4 AND kind <> 'tax' AND amount IS NOT NULL
  AND coalesce(dated, usage_from) >= ?2 AND coalesce(dated + 1, usage_to) <= ?3;
